import { z } from "zod";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import type { DuckDb } from "@/lib/engine/duckdb";
import { literal, type Sql } from "@/lib/sql/quote";
import { keptTextAt, valueAt } from "@/lib/sql/rows";
import { isMissing } from "./cell-sql";
import type { Census } from "./census";
import type { PlacedColumn } from "./header";
import { buildAffixPatterns, CURRENCY_SYMBOL, escapePattern, hasAffixes } from "./number-affixes";
import { matchWhole } from "./number-sql";
import type { SpelledColumn } from "./reading";
import type { ScanRules } from "./scan-sql";
import type { Intake } from "./source";
import { pinLine } from "./two-readings";

interface AffixInference {
  affixes: Pick<SpelledColumn, "currency" | "accounting">;
  /** Whether `affixes` may read cells that the scan left unread. */
  needsRescan: boolean;
  notices: string[];
}

interface ScannedNumbers {
  table: Sql;
  position: number;
  column: PlacedColumn;
  unreadCount: number;
  /** The column's currency symbol in the dataset's latest counted run. */
  previousCurrency: string | undefined;
}

const affixGroupSchema = z.object({
  symbol: z.string(),
  hasAccountingSign: z.boolean(),
  hasApostrophe: z.boolean(),
  cellCount: z.number(),
});
type AffixGroup = z.infer<typeof affixGroupSchema>;

const sumCells = (groups: AffixGroup[]): number => groups.reduce((sum, { cellCount }) => sum + cellCount, 0);

/** `columns` with the affixes that the cells which a scan of `table` left unread have. */
export async function inferAffixes(
  { db, previousCurrencies }: Intake,
  table: Sql,
  columns: readonly PlacedColumn[],
  censuses: readonly Census[],
  rules: ScanRules,
): Promise<{ columns: PlacedColumn[]; needsRescan: boolean; notices: string[] }> {
  const result = { columns: [...columns], needsRescan: false, notices: [] as string[] };
  for (const [position, column] of columns.entries()) {
    if (!NUMERIC_TYPES.includes(column.type)) continue;
    const unreadCount = censuses[position]?.unread ?? 0;
    const scanned = { table, position, column, unreadCount, previousCurrency: previousCurrencies?.get(column.name) };
    const { affixes, needsRescan, notices } = await inferColumnAffixes(db, scanned, rules);
    if (hasAffixes({ ...column, ...affixes })) result.columns[position] = { ...column, ...affixes };
    result.needsRescan ||= needsRescan;
    result.notices.push(...notices);
  }
  return result;
}

async function inferColumnAffixes(db: DuckDb, scanned: ScannedNumbers, rules: ScanRules): Promise<AffixInference> {
  const { column, table, position, unreadCount, previousCurrency } = scanned;
  const { name, unit } = column;
  const groups = unreadCount > 0 || (unit && column.index !== null) ? await countAffixGroups(db, scanned, rules) : [];
  const countSymbol = (symbol: string | undefined): number =>
    sumCells(groups.filter((group) => group.symbol === symbol));
  const symbols = groups.map(({ symbol }) => symbol).filter(Boolean);
  const readCount = symbols.length > 0 ? await db.count(`FROM ${table} WHERE ${valueAt(position)} IS NOT NULL`) : 0;
  const majoritySymbol = symbols.find((symbol) => 2 * countSymbol(symbol) > readCount + sumCells(groups));
  const currency = unit ? undefined : (previousCurrency ?? majoritySymbol);

  const readable = groups.filter(({ symbol }) => symbol === "" || symbol === currency);
  const hasAccountingSign = readable.some((group) => group.hasAccountingSign);
  const hasApostrophe = readable.some((group) => group.hasApostrophe);
  const hasCurrency = countSymbol(currency) > 0;
  const accounting = hasAccountingSign || hasApostrophe;
  const formatPin = (value = ""): string => pinLine({ path: ["columns", name, "unit"], value });
  const notices = [
    hasCurrency && `Numbers in ${name} were read as amounts in ${currency}. To pin it, add ${formatPin(currency)}.`,
    majoritySymbol &&
      majoritySymbol !== currency &&
      `Most numbers in ${name} are in ${majoritySymbol}, and fail type because earlier files had ${currency}. To accept the change, add ${formatPin(majoritySymbol)}.`,
    hasAccountingSign && `Numbers in ${name} with brackets or a trailing minus were read as negative.`,
    hasApostrophe && `An apostrophe before a number in ${name} was ignored.`,
  ];
  return {
    affixes: { ...(currency && { currency }), ...(accounting && { accounting }) },
    needsRescan: !unit && (hasCurrency || accounting),
    notices: notices.filter((notice): notice is string => Boolean(notice)),
  };
}

/** The scan has read the affixes of a column with a `unit`, so there the cells that it read are counted too. */
function countAffixGroups(
  db: DuckDb,
  { table, position, column: { unit } }: ScannedNumbers,
  rules: ScanRules,
): Promise<AffixGroup[]> {
  const text = keptTextAt(position);
  const patterns = buildAffixPatterns(unit ? escapePattern(unit) : CURRENCY_SYMBOL);
  return db.all(
    `SELECT ${unit ? "''" : `regexp_extract(${text}, ${literal(CURRENCY_SYMBOL)})`} AS symbol,
      ${matchWhole(text, patterns.accounting)} AS "hasAccountingSign",
      starts_with(ltrim(${text}), '''') AS "hasApostrophe", count(*) AS "cellCount"
    FROM ${table}
    WHERE CASE WHEN ${unit ? "true" : `${valueAt(position)} IS NULL`} AND ${text} IS NOT NULL
      THEN NOT ${isMissing(rules, text)} AND ${matchWhole(text, Object.values(patterns).join("|"))} END
    GROUP BY ALL`,
    affixGroupSchema,
  );
}
