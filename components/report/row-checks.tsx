import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactElement } from "react";
import { links } from "@/components/shell/links";
import { CellValue } from "@/components/ui/cell-value";
import { formatShare } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { SeverityMark, StatusMark } from "@/components/ui/marks";
import { Card, Section } from "@/components/ui/section";
import { Sentence } from "@/components/ui/sentence";
import type { CheckInsight } from "@/lib/run/check-insights";
import type { CheckResult, Report } from "@/lib/run/report-schema";
import { unjudgedPick } from "@/lib/triage/unjudged-pick";
import { counted, formatCount } from "@/lib/words";
import { CheckSql } from "./check-sql";
import { CheckTags } from "./check-tags";
import { worstFirst } from "./order";

const COLUMNS =
  "grid grid-cols-[auto_minmax(0,1fr)_auto] gap-x-2.5 px-4 md:grid-cols-[0.875rem_minmax(0,4fr)_minmax(0,3fr)_10rem_2.25rem]";

const causeOf = (value: string | null): string => (value === null ? "missing" : `value:${value}`);

function CommonestValues({ run, insight }: { run: string; insight: CheckInsight }): ReactElement {
  const others = insight.distinctValues - insight.commonest.length;
  return (
    <ul aria-label="Commonest values" className="flex flex-wrap items-center gap-1.5">
      {insight.commonest.map(({ value, whole, rows }, place) => (
        <li key={whole ? JSON.stringify(value) : place} className="flex max-w-full">
          <Link
            href={links.review(run, {
              state: "all",
              check: insight.check,
              cause: whole ? causeOf(value) : undefined,
            })}
            title={counted(rows, "row")}
            className="flex h-6 min-w-0 max-w-64 items-center gap-2 rounded-md border bg-sunken px-1.5 hover:border-accent"
          >
            <CellValue value={value} />
            <span className="shrink-0 text-2xs text-faint tabular-nums">×{formatCount(rows)}</span>
          </Link>
        </li>
      ))}
      {others > 0 && <li className="text-faint text-xs">and {counted(others, "other value")}</li>}
    </ul>
  );
}

interface CheckLineProps {
  report: Report;
  check: CheckResult;
  insight?: CheckInsight;
}

function Outcome({ report: { run, counts, in_lake }, check }: CheckLineProps): ReactElement {
  const { id, status, failed, not_judged } = check;
  const unjudged = `${formatCount(not_judged)} not judged`;
  const judgedNothing = status === "passed" && not_judged === counts.total;
  return (
    <div className="flex flex-wrap items-baseline gap-x-2 tabular-nums max-md:col-start-2 md:flex-col md:items-end">
      {status === "failed" ? (
        <p>
          <span className="mr-2 text-faint text-xs">{formatShare(failed, counts.total)}</span>
          <Link href={links.review(run, { state: "all", check: id })} className="link font-semibold">
            {counted(failed, "row")}
          </Link>
        </p>
      ) : (
        <p className="text-muted">
          {status === "not_run" ? "Not run" : judgedNothing ? "No row judged" : "None failed"}
        </p>
      )}
      {not_judged > 0 && (
        <p className="text-faint text-xs" title="It had nothing to compare with, or the value could not be read.">
          {in_lake ? (
            unjudged
          ) : (
            <Link href={links.review(run, { state: "all", pick: unjudgedPick(id) })} className="link">
              {unjudged}
            </Link>
          )}
        </p>
      )}
    </div>
  );
}

function CheckLine({ report, check, insight }: CheckLineProps): ReactElement {
  const failed = check.status === "failed";
  return (
    <li className={`${COLUMNS} items-start gap-y-1.5 py-2.5`}>
      {failed ? (
        <SeverityMark severity={check.severity} iconOnly className="mt-0.75" />
      ) : (
        <StatusMark status={check.status} iconOnly className="mt-0.75" />
      )}
      <div className="wrap-anywhere md:pr-4">
        <p className={clsx(failed && "font-medium")}>
          <Sentence>{check.rule}</Sentence>
        </p>
        <p className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-faint text-xs">
          <code>{check.id}</code>
          <span className="first-letter:uppercase">
            {check.severity} · {check.dimension}
          </span>
          <CheckTags check={check} insight={insight} />
        </p>
      </div>
      <div className="wrap-anywhere min-w-0 max-md:col-[2/-1] max-md:empty:hidden">
        {insight && insight.commonest.length > 0 && <CommonestValues run={report.run} insight={insight} />}
        {check.status === "not_run" && <p className="text-muted">{check.detail}</p>}
      </div>
      <Outcome report={report} check={check} />
      <CheckSql run={report.run} check={check.id} />
    </li>
  );
}

export function RowChecks({ report, insights }: { report: Report; insights: CheckInsight[] }): ReactElement {
  const checks = report.checks.filter(({ level }) => level === "row").sort(worstFirst);
  // A check that left rows unjudged has not vouched for them, so it is not folded away with the passed.
  const passed = checks.filter(({ status, not_judged }) => status === "passed" && not_judged === 0);
  const others = checks.filter((check) => !passed.includes(check));
  const lines = (some: CheckResult[]): ReactElement => (
    <ul className="divide-y">
      {some.map((check) => (
        <CheckLine
          key={check.id}
          report={report}
          check={check}
          insight={insights.find((insight) => insight.check === check.id)}
        />
      ))}
    </ul>
  );
  return (
    <Section
      id="row-checks"
      title="Row checks"
      note="Rows as they arrived, worst first. One row can fail several checks."
    >
      <Card className="divide-y">
        {others.length > 0 && (
          <div aria-hidden className={`${COLUMNS} h-9 items-center font-medium text-faint text-xs max-md:hidden`}>
            <span className="col-span-2">Rule</span>
            <span>Commonest bad values</span>
            <span className="text-right">Failed</span>
          </div>
        )}
        {others.length > 0 && lines(others)}
        {passed.length > 0 && (
          <details open={others.length === 0} className="group">
            <summary className="flex items-center gap-2.5 bg-canvas px-4 py-2.5 text-muted -outline-offset-2 hover:text-ink group-open:border-b">
              <ChevronRight className="transition-transform group-open:rotate-90" />
              {counted(passed.length, "check")} passed on every row
            </summary>
            {lines(passed)}
          </details>
        )}
      </Card>
    </Section>
  );
}
