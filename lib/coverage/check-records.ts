import { sql } from "kysely";
import { statedRule } from "@/lib/checks/registry";
import type { Contract } from "@/lib/contract/contract";
import { computeCheckDigest } from "@/lib/workspace/check-digest";
import type { Workspace } from "@/lib/workspace/workspace";
import { countsAsCover } from "./cells";
import type { CheckRecord } from "./coverage-schema";
import { IS_COUNTED_RUN } from "./run-filters";
import { tables } from "./tables";

const buildKey = ({ id, digest }: { id: string; digest: string }): string => `${digest} ${id}`;

/** How each check of the contract has fared under its present definition. Types are left out: they are not up for pruning. */
export function checkRecords(workspace: Workspace, { dataset, checks }: Contract): CheckRecord[] {
  const totals = workspace.all(tables.selectFrom("check_totals").selectAll().where("dataset", "=", dataset));
  const waivers = workspace.all(
    tables
      .selectFrom("check_failures")
      // Beside max(), SQLite takes the bare columns from the row that has it.
      .select(({ fn }) => ["id", "digest", fn.sum<number>("waived").as("sum"), fn.max("at").as("at"), "run", "waived"])
      .where("dataset", "=", dataset)
      .where("waived", ">", sql.lit(0))
      .where(({ exists, selectFrom }) =>
        exists(selectFrom("runs").select("seq").whereRef("runs.id", "=", "run").where(IS_COUNTED_RUN)),
      )
      .groupBy(["id", "digest"]),
  );
  const totalOf = new Map(totals.map((total) => [buildKey(total), total]));
  const waiverOf = new Map(waivers.map((waiver) => [buildKey(waiver), waiver]));
  return checks
    .filter((check) => countsAsCover(check) && check.kind !== "type")
    .map((check) => {
      const key = buildKey({ id: check.id, digest: computeCheckDigest(check) });
      const { runs = 0, failures = 0 } = totalOf.get(key) ?? {};
      const waiver = waiverOf.get(key);
      return {
        dataset,
        check: check.id,
        rule: statedRule(check),
        runs,
        failures,
        // A waiver that lapsed with an edit may have been given twice.
        waived: Math.min(waiver?.sum ?? 0, failures),
        last_waived: waiver ? { run: waiver.run, rows: waiver.waived } : null,
      };
    });
}
