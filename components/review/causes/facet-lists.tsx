import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { memo, type ReactElement } from "react";
import { apiQuery } from "@/components/api/client";
import { SeverityMark, StateMark } from "@/components/ui/marks";
import { SEVERITIES } from "@/lib/contract/vocabulary";
import { ROW_STATES } from "@/lib/run/report-schema";
import { FACETS, type Facets } from "@/lib/triage/review/review-schema";
import { capitalised } from "../rows";
import type { Steering } from "../state/use-review";
import { useSettled } from "../state/use-settled";
import { FilterLine } from "./filter-line";

function Label({ facet, value }: { facet: keyof Facets; value: string }): ReactElement {
  const severity = facet === "severity" && SEVERITIES.find((one) => one === value);
  const state = facet === "state" && ROW_STATES.find((one) => one === value);
  if (severity) return <SeverityMark severity={severity} />;
  if (state) return <StateMark state={state} />;
  return <span className="truncate">{facet === "column" ? value : capitalised(value)}</span>;
}

/** The counts are asked for only once the rows are there and the view has stood still, so no key waits for them. */
export const FacetLists = memo(function FacetLists({
  view,
  setPane,
  hasRows,
}: Steering & { hasRows: boolean }): ReactElement {
  const { value: query, isCurrent } = useSettled(view.filtered, 300);
  const { data, isPlaceholderData } = useQuery({
    ...apiQuery("GET /review/facets", { query }),
    placeholderData: keepPreviousData,
    enabled: hasRows && isCurrent,
  });
  return (
    <>
      {(["state", ...FACETS] as const).map((facet) => {
        const chosen = view.filtered[facet];
        const values = data?.[facet].filter(({ value, rows }) => rows > 0 || value === chosen) ?? [];
        return (
          values.length > 0 && (
            <section key={facet} aria-label={capitalised(facet)} aria-busy={isPlaceholderData || !isCurrent}>
              <h2 className="flex h-7 items-center px-2 font-medium text-faint text-xs">{capitalised(facet)}</h2>
              {values.map(({ value, rows }) => (
                <FilterLine
                  key={value}
                  active={value === chosen}
                  rows={rows}
                  onClick={() => {
                    view.change({ [facet]: value === chosen ? null : value });
                    setPane("rows");
                  }}
                >
                  <Label facet={facet} value={value} />
                </FilterLine>
              ))}
            </section>
          )
        );
      })}
    </>
  );
});
