import { getRun } from "@/lib/run/run";
import type { Workspace } from "@/lib/workspace/workspace";
import { hashCleanKeys } from "../clean-keys";
import { withProjection } from "../projections";
import { makeLexicon } from "../search";
import { causesOf } from "./causes";
import { facetsOf } from "./facets";
import { pageOfRows } from "./page";

/** Fewer are searched and compared quickly enough as they are. */
const MANY_ROWS = 100_000;

/** Works out what Review opens on, so that a large run's first visitor waits no longer than a small one's. */
export async function warmReview(workspace: Workspace, run: string): Promise<void> {
  const view = { run, state: "open" } as const;
  await pageOfRows(workspace, view, { offset: 0, limit: 1 });
  await causesOf(workspace, view);
  await facetsOf(workspace, view);
  const found = getRun(workspace, run);
  if (found.row.total <= MANY_ROWS) return;
  await withProjection(workspace, found, async (bench) => {
    await hashCleanKeys(bench);
    await makeLexicon(bench);
  });
}
