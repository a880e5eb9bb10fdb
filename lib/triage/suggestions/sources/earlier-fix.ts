import { sql } from "kysely";
import { failedAny } from "@/lib/checks/verdicts";
import { phrase } from "@/lib/sql/phrase";
import { literal, type Sql } from "@/lib/sql/quote";
import { query } from "@/lib/workspace/workspace";
import { sealedHeader } from "../../outcome";
import { byText, type Failing, type Source } from "../source";
import { isPlaceholder } from "./placeholder";

const LATEST_FIXES = 500;
const LONGEST = 1000;
/** These find fault with the value itself, so what mended it in one row mends it in another. */
const OF_THE_VALUE = ["type", "in", "references", "pattern", "looks_like", "min_length", "max_length"];
/** A fix of a 0 or a -999 says more about its row than about the value, until it has been repeated. */
const OF_THE_ROW = ["min", "max", "gt", "lt", "not_in"];
const REPEATED = 3;

interface EarlierFix {
  before: string;
  after: string | null;
  said: string;
}

/** The changes to this column that the log shows for the dataset's latest fixes that still stand, newest first. */
function earlierFixes({
  bench: { workspace, fixesAsOf = Number.MAX_SAFE_INTEGER },
  run,
  column,
}: Failing): EarlierFix[] {
  const ofDataset = query
    .selectFrom("entries")
    .where("dataset", "=", run.version.contract.dataset)
    .where("entries.seq", "<=", fixesAsOf);
  const undone = ofDataset.where("action", "=", "undo").select(sql<number>`body ->> '$.undoes.seq'`.as("seq"));
  return workspace
    .all(
      ofDataset
        .innerJoin("sealed", "sealed.seq", "entries.seq")
        .where("action", "=", "fix")
        .where("entries.seq", "not in", undone)
        .select(["id", "actor", "at", sql<Buffer>`substr(bytes, 1, instr(bytes, x'0a'))`.as("header")])
        .orderBy("entries.seq", "desc")
        .limit(LATEST_FIXES),
    )
    .flatMap(({ id, actor, at, header }) =>
      sealedHeader(header).changes.flatMap(({ column: name, before, after }) =>
        name === column.name && before !== null && before.length + (after?.length ?? 0) <= LONGEST
          ? [{ before, after, said: `${actor} on ${at.slice(0, 10)} (decision ${id})` }]
          : [],
      ),
    );
}

/** What someone made of the same value before, unless they made two things of it. */
export const earlierFix: Source = (failing) => {
  const failsOneOf = (kinds: string[]): Sql =>
    failedAny(failing.failing.filter(({ check }) => kinds.includes(check.kind)));
  if (failsOneOf([...OF_THE_VALUE, ...OF_THE_ROW]) === "false") return [];
  const fixes = earlierFixes(failing);
  if (fixes.length === 0) return [];
  const agreed = `(SELECT before, first(after) AS after, min_by(said, age) AS said, count(*) AS times FROM (
      SELECT unnest(fixes, recursive := true), generate_subscripts(fixes, 1) AS age
      FROM (SELECT from_json(${literal(JSON.stringify(fixes))}, '[{"before": "VARCHAR", "after": "VARCHAR", "said": "VARCHAR"}]') AS fixes))
    GROUP BY before HAVING count(DISTINCT [after]) = 1)`;
  const repeating = (kinds: string[], condition: Sql): Sql =>
    byText(
      { ...failing, rows: `(FROM ${failing.rows} WHERE ${failsOneOf(kinds)})` },
      (
        texts,
      ) => `SELECT text, after AS value, false AS certain, ${phrase`The same value was fixed this way by ${"said"}.`} AS evidence
        FROM ${texts} JOIN ${agreed} ON before = text WHERE after IS NULL OR ${condition}`,
    );
  return [repeating(OF_THE_VALUE, `NOT ${isPlaceholder("text")}`), repeating(OF_THE_ROW, `times >= ${REPEATED}`)];
};
