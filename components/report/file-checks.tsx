import type { ReactElement } from "react";
import { SeverityMark, StatusMark } from "@/components/ui/marks";
import { Card, Section } from "@/components/ui/section";
import { Sentence } from "@/components/ui/sentence";
import type { CheckInsight } from "@/lib/run/check-insights";
import type { Report } from "@/lib/run/report-schema";
import { CheckSql } from "./check-sql";
import { CheckTags } from "./check-tags";
import { worstFirst } from "./order";

export function FileChecks({ report, insights }: { report: Report; insights: CheckInsight[] }): ReactElement {
  const checks = report.checks.filter(({ level }) => level === "file").sort(worstFirst);
  return (
    <Section id="file-checks" title="File checks" note="They judge the whole file, and hold no rows.">
      <Card className="grow">
        <ul className="divide-y">
          {checks.map((check) => (
            <li key={check.id} className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-start gap-x-2.5 px-4 py-2.5">
              <StatusMark status={check.status} iconOnly className="mt-0.75" />
              <div className="wrap-anywhere">
                <p className={check.status === "failed" ? "font-medium" : "text-muted"}>
                  <Sentence>
                    {check.status === "failed" ? (check.brief ?? check.detail ?? check.rule) : check.rule}
                  </Sentence>
                </p>
                {check.status === "failed" && check.detail && (
                  <p className="text-muted text-xs">
                    Rule: <Sentence>{check.rule}</Sentence>
                  </p>
                )}
                {check.status === "not_run" && <p className="text-xs">Not run. {check.detail}</p>}
                <p className="flex flex-wrap items-center gap-x-2.5 gap-y-1 text-faint text-xs">
                  <code>{check.id}</code>
                  {check.status === "failed" && (
                    <span className="flex gap-1">
                      <SeverityMark severity={check.severity} /> · {check.dimension}
                    </span>
                  )}
                  <CheckTags check={check} insight={insights.find((insight) => insight.check === check.id)} />
                </p>
              </div>
              {check.kind === "aggregate" && <CheckSql run={report.run} check={check.id} />}
            </li>
          ))}
        </ul>
      </Card>
    </Section>
  );
}
