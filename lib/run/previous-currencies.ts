import { CURRENCY_SYMBOL } from "@/lib/intake/number-affixes";
import type { Workspace } from "@/lib/workspace/workspace";
import { getRun } from "./run";
import { isCounted, type RunGraph } from "./run-graph";

const WHOLE_SYMBOL = new RegExp(`^(?:${CURRENCY_SYMBOL})$`, "u");

/** The currency symbols of the dataset's latest counted run, declared or inferred, by column name. */
export function getPreviousCurrencies(workspace: Workspace, graph: RunGraph): Map<string, string> {
  const latestRun = graph.sortByTime(graph.runs.filter(isCounted)).at(-1);
  const columns = latestRun ? getRun(workspace, latestRun.id).record.reading.columns : [];
  return new Map(
    columns.flatMap(({ name, unit, currency = unit }) =>
      currency && WHOLE_SYMBOL.test(currency) ? [[name, currency] as const] : [],
    ),
  );
}
