"use client";

import clsx from "clsx";
import { Lock } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { useTrouble } from "@/components/api/connection";
import { links } from "@/components/shell/links";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { FullPage } from "@/components/ui/page";
import { ErrorState, LoadingState } from "@/components/ui/states";
import { ActionBar } from "./action-bar";
import { CauseList } from "./causes/cause-list";
import { FacetLists } from "./causes/facet-lists";
import { useKeys } from "./commands/use-keys";
import { Prompts } from "./decide/prompts";
import { Grid } from "./grid/grid";
import { NoRows } from "./no-rows";
import { RowPanel } from "./panel/row-panel";
import { ReviewContext, type ReviewProps, useReview, useReviewState } from "./state/use-review";
import { Toolbar } from "./toolbar";

const NOTICE = "flex shrink-0 flex-wrap items-center gap-x-2 border-b px-4 py-1.5 text-xs";

function Notices(): ReactNode {
  const { readOnly, outline, rows } = useReview();
  const isToldAbove = useTrouble() !== null;
  return (
    <>
      {readOnly && !outline.purged && (
        <p className={`${NOTICE} bg-sunken text-muted`}>
          <Lock /> {readOnly}
          {outline.withdrawn && outline.runs[0] && (
            <Link href={links.report(outline.runs[0].run)} className="link">
              Open the report
            </Link>
          )}
          {outline.replaced_by && !outline.withdrawn && (
            <Link href={links.review(outline.replaced_by)} className="link">
              Go there
            </Link>
          )}
        </p>
      )}
      {rows.error && rows.loaded && !isToldAbove && (
        <p role="alert" className={`${NOTICE} bg-critical-soft`}>
          These rows may be out of date. {rows.error.message}
          <Button size="sm" onClick={rows.retry}>
            Try again
          </Button>
        </p>
      )}
    </>
  );
}

function RowsPane({ isClear }: { isClear: boolean }): ReactElement {
  const { rows } = useReview();
  return (
    <>
      {!isClear && <ActionBar />}
      <div className={clsx("flex min-h-0 flex-1 flex-col", rows.total === 0 && "hidden")}>
        <Grid />
      </div>
      {rows.total === 0 &&
        (rows.ready ? (
          <NoRows />
        ) : rows.error ? (
          <ErrorState message={rows.error.message} onRetry={rows.retry} />
        ) : (
          <LoadingState label="Loading the rows" lines={8} />
        ))}
    </>
  );
}

export function ReviewScreen(props: ReviewProps): ReactElement {
  const review = useReviewState(props);
  useKeys(review);
  const { rows, cursor } = review;
  const isAwaited = !rows.loaded && !rows.error && rows.counts.open > 0;
  const hasRow = !rows.outline.purged && (cursor.at !== null || rows.total > 0 || isAwaited);
  const pane = review.pane === "row" && !hasRow ? "rows" : review.pane;
  const isClear = rows.outline.purged || (rows.counts.open === 0 && review.view.filtered.state === "open");
  return (
    <ReviewContext value={{ ...review, pane }}>
      <FullPage>
        <h1 className="sr-only">Review</h1>
        <Toolbar />
        <Notices />
        <div className="flex min-h-0 flex-1">
          <aside
            aria-label="Causes and filters"
            className={clsx(
              "relative flex shrink-0 flex-col gap-3 overflow-y-auto bg-canvas p-2 max-lg:flex-1 lg:w-56 lg:border-r xl:w-66",
              pane !== "causes" && "max-lg:hidden",
              isClear && "lg:hidden",
            )}
          >
            <CauseList />
            <FacetLists view={review.view} setPane={review.setPane} hasRows={rows.ready} />
          </aside>
          <div className={clsx("flex min-w-0 flex-1 flex-col", pane !== "rows" && "max-lg:hidden")}>
            <RowsPane isClear={isClear} />
          </div>
          {hasRow && (
            <aside
              aria-label="Row"
              className={clsx(
                "flex min-w-0 flex-col max-lg:flex-1 lg:w-80 lg:shrink-0 lg:border-l xl:w-92",
                pane !== "row" && "max-lg:hidden",
              )}
            >
              <RowPanel />
            </aside>
          )}
        </div>
        <Prompts />
      </FullPage>
    </ReviewContext>
  );
}
