import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, type RefObject, use, useRef, useState } from "react";
import { useCan } from "@/components/access/caller";
import { apiQuery } from "@/components/api/client";
import type { Cause, CausePart, Outline, Scope } from "@/lib/triage/review/review-schema";
import { inColumnsOf } from "../rows";
import type { Prompt } from "./prompt";
import { subtractChecksums } from "./row-list";
import { allMatching, namedRows, type Target } from "./target";
import { type Cursor, useCursor } from "./use-cursor";
import { type Decisions, useDecisions } from "./use-decisions";
import { type Detail, useDetail } from "./use-detail";
import { useRefresh } from "./use-refresh";
import { type Rows, useRows } from "./use-rows";
import { type RowSelection, useSelection } from "./use-selection";
import { useView, type ViewControl } from "./use-view";

/** A narrow screen shows one of these at a time. */
export type Pane = "causes" | "rows" | "row";

export interface ReviewProps {
  scope: Scope;
  outline: Outline;
  /** The ledger's head when the page was rendered. */
  head: number;
}

export interface Review extends Detail {
  view: ViewControl;
  rows: Rows;
  outline: Outline;
  cursor: Cursor;
  selection: RowSelection;
  decisions: Decisions;
  causes: UseQueryResult<{ causes: Cause[] }>;
  /** The cause that the view is narrowed to, and the check's whole cause that it is part of. */
  cause: CausePart | undefined;
  wholeCause: Cause | undefined;
  /** The selection, or else the open row under the cursor. */
  target: Target | undefined;
  /** Why nothing can be decided here, if so. */
  readOnly: string | undefined;
  prompt: Prompt | null;
  setPrompt(prompt: Prompt | null): void;
  pane: Pane;
  setPane(pane: Pane): void;
  /** Rows whose decision was rolled back. */
  unsaved: ReadonlySet<string>;
  setUnsaved(change: (ids: ReadonlySet<string>) => ReadonlySet<string>): void;
  /** What this visit has typed and chosen, to offer again. */
  habits: { step?: string; reasons: Record<string, string> };
  grid: RefObject<HTMLDivElement | null>;
  search: RefObject<HTMLInputElement | null>;
}

/** The part of `Review` that a decision leaves as it is. What takes only this need not be drawn again. */
export type Steering = Pick<Review, "view" | "setPane">;

function whyReadOnly({ purged, withdrawn, superseded, replaced_by }: Outline, canDecide: boolean): string | undefined {
  if (purged) return "This run was purged: its counts and decisions remain, its values are gone.";
  if (withdrawn) return "This run was withdrawn, so its rows cannot be decided.";
  if (superseded) return "A later snapshot supersedes this run. Decide in that snapshot.";
  if (replaced_by) return "This run was replaced and is frozen. Decide in the run that replaced it.";
  return canDecide ? undefined : "Your role is viewer, so you can look and export, but not decide.";
}

export function useReviewState({ scope, outline: first, head }: ReviewProps): Review {
  const view = useView(scope);
  const refresh = useRefresh(first.dataset, head);
  const decisions = useDecisions(refresh, (): Cursor => cursor);
  const rows = useRows(view, first, head, decisions.foreseen);
  const cursor = useCursor(view, rows);
  const selection = useSelection(view.key, rows);
  const detail = useDetail(rows.outline.purged ? null : cursor.at);
  const [prompt, setPrompt] = useState<Prompt | null>(null);
  const [pane, setPane] = useState<Pane>(view.row ? "row" : "rows");
  const [unsaved, setUnsaved] = useState<ReadonlySet<string>>(new Set());
  const { check, cause, ...wider } = view.filtered;
  const causes = useQuery({
    ...apiQuery("GET /review/causes", { query: wider }),
    placeholderData: keepPreviousData,
    enabled: rows.ready,
  });
  const { outline } = rows;
  const wholeCause = causes.data?.causes.find(
    (one) => one.check === check && (check !== undefined || one.cause === cause),
  );

  function targetNow(): Target | undefined {
    if (!rows.ready) return undefined;
    const { all, count, named, asOf } = selection;
    if (all) {
      const checksum = subtractChecksums(rows.checksum, named);
      return count > 0 ? allMatching(view.filter, { count, checksum, asOf }, named, outline) : undefined;
    }
    if (count > 0) return namedRows(named, outline, asOf);
    if (cursor.row) return cursor.row.state === "open" ? namedRows([cursor.row], outline, rows.asOf) : undefined;
    const row = detail.detail;
    return row?.state === "open" ? namedRows([inColumnsOf(outline, row)], outline, row.as_of) : undefined;
  }

  return {
    ...detail,
    view,
    rows,
    outline,
    cursor,
    selection,
    decisions,
    causes,
    cause: [wholeCause, ...(wholeCause?.parts ?? [])].find((one) => cause === undefined || one?.cause === cause),
    wholeCause,
    target: targetNow(),
    readOnly: whyReadOnly(outline, useCan("reviewer")),
    prompt,
    setPrompt,
    pane,
    setPane,
    unsaved,
    setUnsaved,
    habits: useRef({ reasons: {} }).current,
    grid: useRef(null),
    search: useRef(null),
  };
}

export const ReviewContext = createContext<Review | null>(null);

export function useReview(): Review {
  const review = use(ReviewContext);
  if (!review) throw new Error("This component belongs inside ReviewScreen.");
  return review;
}
