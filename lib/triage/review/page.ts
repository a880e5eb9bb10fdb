import { requireRowsHere } from "@/lib/run/stored-rows";
import { ledgerHead } from "@/lib/workspace/ledger";
import type { Workspace } from "@/lib/workspace/workspace";
import { orderOf, positionIn, RUN_SPAN } from "./order";
import { outlineOf, runsIn } from "./outline";
import { readRows } from "./read-rows";
import { MOST_IN_PAGE, type ReviewRow, type RowRef, type RowsPage, type SortedView } from "./review-schema";
import { keyOf, reachesPlainRows, withSources } from "./source";

const MOST_TRIES = 3;

/** A page of a view, in a stable order, with counts of the same moment. */
export async function pageOfRows(
  workspace: Workspace,
  view: SortedView,
  { offset, limit }: { offset: number; limit: number },
): Promise<RowsPage> {
  for (let tries = 1; ; tries++) {
    // Read before the runs, so that the rows are never older than it.
    const asOf = ledgerHead(workspace);
    const runs = runsIn(workspace, view);
    const outline = outlineOf(workspace, view, runs);
    if (runs.length === 0 || outline.purged)
      return { outline, as_of: asOf, total: 0, checksum: null, offset, rows: [] };
    const columns = outline.columns.map(({ name }) => name);
    const page = await withSources(workspace, runs, view, async (db, sources) => {
      for (const source of sources)
        if (reachesPlainRows(source, view.state, view)) requireRowsHere(source.run, "listed");
      const { total, checksum, places: all } = await orderOf(db, sources, view, offset + limit);
      const places = [...all.subarray(offset, offset + limit)];
      const found = new Map<number, ReviewRow>();
      for (const [at, source] of sources.entries()) {
        const rows = places.flatMap((place) => (Math.floor(place / RUN_SPAN) === at ? place % RUN_SPAN : []));
        if (rows.length === 0) continue;
        for (const row of await readRows(db, source, { rows, state: view.state, columns, most: MOST_IN_PAGE + 1 }))
          found.set(at * RUN_SPAN + row.row, row);
      }
      return { outline, as_of: asOf, total, checksum, offset, rows: places.flatMap((place) => found.get(place) ?? []) };
    });
    if (tries === MOST_TRIES || keyOf(runs) === keyOf(runsIn(workspace, view))) return page;
  }
}

/** Where a row stands in a view, from 0; null if the view does not have it. */
export async function positionOfRow(
  workspace: Workspace,
  view: SortedView,
  { run, row }: RowRef,
): Promise<number | null> {
  const runs = runsIn(workspace, view);
  const at = runs.findIndex(({ id }) => id === run);
  if (at < 0) return null;
  const position = await withSources(workspace, runs, view, (db, sources) =>
    positionIn(db, sources, view, at * RUN_SPAN + row),
  );
  return position < 0 ? null : position;
}
