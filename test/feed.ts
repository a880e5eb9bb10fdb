import { createLoader } from "./feed-loader";
import { openSite } from "./site";

export const KEYED_CONTRACT = "key: id\ncolumns: { id: { type: string, unique: true }, q: { type: integer, gt: 0 } }";

export const getDay = (day: number): Date => new Date(Date.UTC(2026, 0, day));
export const listBlockingChecks = ({ checks }): string[] => checks.filter(({ blocks }) => blocks).map(({ id }) => id);

/** A workspace and a downstream table for a dataset with the columns `id` and `q`. Rows are written as "a,1 b,2". */
export async function createFeed(contract: string) {
  const site = openSite(contract);
  const loader = await createLoader(site.workspace, ["id", "q"]);
  let fileCount = 0;
  return {
    ...site,
    /** By default, each file's time is one day after the previous file's. */
    checkRows: (rows: string, options = {}) =>
      site.check(["id,q", ...rows.split(" ")], { at: getDay(++fileCount), ...options }),
    /** Loads what is owed, and returns all rows downstream, sorted. */
    async loadRows() {
      await loader.loadAll();
      return loader.listRows().join(" ");
    },
  };
}
