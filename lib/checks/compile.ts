import { type Check, type Contract, conditionColumns } from "@/lib/contract/contract";
import type { Reading } from "@/lib/intake/reading";
import { joinedBy } from "@/lib/sql/phrase";
import { allOf, anyOf, type Sql } from "@/lib/sql/quote";
import { MALFORMED } from "@/lib/sql/rows";
import { type FailureMessage, formatMessages } from "./failure-message";
import type { Lookup } from "./kind";
import { columnsOf, kindOf, readsOf } from "./registry";
import { cellOf, lookupField, lookupName, type Need, type Setting, scopeOf, seenBy } from "./scope";

export const PASS = 0;
export const FAIL = 1;
export const NOT_JUDGED = 2;

/** A row check as SQL over a relation of rows. A run, a fix, a recheck and a preview all use this one form. */
export interface RowCheck {
  check: Check;
  /** Its place in the contract, which names its columns and its lookup. */
  position: number;
  /** `PASS`, `FAIL` or `NOT_JUDGED`. */
  verdict: Sql;
  /** Cheaper than the verdict. With those of the `type` and `structure` checks, it finds every row that fails. */
  suspect: Sql;
  /**
   * For a check whose `suspect` needs no lookup, but reads `test` as the column `name`. Its `verdict` here is also
   * `FAIL` for a few rows that pass.
   */
  screen?: { test: Sql; name: Sql; verdict: Sql };
  /** `suspect` misses rows that are not judged: they may be most of the file, and are only counted. */
  hasUnsuspected: boolean;
  value: Sql;
  messages: FailureMessage[];
  /** The text of the message that applies. */
  detail: Sql;
  /** `values` are the row's side of `join`. */
  lookup?: Lookup & { table: Sql; values: Sql[]; join: Sql };
  needs: Need[];
}

/** The columns that a check reads and the file lacks. */
export const absentFor = (check: Check, reading: Reading): string[] =>
  readsOf(check).filter((name) => reading.columns.find((column) => column.name === name)?.source !== "declared");

/** The contract's row checks that can run on this reading. */
export function compileRowChecks(
  contract: Contract,
  setting: Setting,
  wanted: (check: Check) => boolean = () => true,
): RowCheck[] {
  return contract.checks.flatMap((check, position) => {
    const kind = kindOf(check);
    if (kind.level !== "row" || !wanted(check) || absentFor(check, setting.reading).length > 0) return [];
    const needs: Need[] = [];
    const { fails, unjudged, messages, value, lookup, screen } = kind.sql(
      check,
      scopeOf(setting, check, position, needs),
    );
    const unreadable = (names: string[]): Sql[] =>
      names.map((name) => cellOf(setting, name).unreadable).filter((test) => test !== "false");
    const seen = seenBy(setting, check);
    const excuses = kind.judgesUnreadable ? [] : [...unreadable(readsOf(check)), unjudged].filter(Boolean);
    const cases: [Sql | false | null, number][] = [
      [
        check.kind !== "structure" && anyOf([`${MALFORMED} IS NOT NULL`, ...unreadable(conditionColumns(check.where))]),
        NOT_JUDGED,
      ],
      [seen && `NOT ${seen}`, PASS],
      [excuses.length > 0 && anyOf(excuses), NOT_JUDGED],
    ];
    const verdictBy = (fails: Sql): Sql =>
      `CAST(CASE ${cases.map(([when, verdict]) => (when ? `WHEN ${when} THEN ${verdict} ` : "")).join("")}WHEN ${fails} THEN ${FAIL} ELSE ${PASS} END AS TINYINT)`;
    const caught = `_s${position}`;
    const values = lookup?.on.map((name) => cellOf(setting, name).value) ?? [];
    const join = allOf(values.map((value, at) => `${lookupField(position, `key${at}`)} = ${value}`));
    return {
      check,
      position,
      verdict: verdictBy(fails),
      suspect: allOf([
        seen,
        anyOf([screen ? caught : `(${fails})`, unjudged && !kind.comparesRows && `(${unjudged})`]),
      ]),
      screen: screen === undefined ? undefined : { test: screen, name: caught, verdict: verdictBy(caught) },
      hasUnsuspected: Boolean(unjudged && kind.comparesRows),
      value: value ?? textOf(setting, columnsOf(check)),
      messages,
      detail: formatMessages(messages),
      lookup: lookup && { ...lookup, table: lookupName(position), values, join },
      needs,
    };
  });
}

/** The text of one column, or of several joined by `|`; NULL if there is none. */
export function textOf(setting: Pick<Setting, "reading" | "now">, names: string[]): Sql {
  const texts = names.map((name) => cellOf(setting, name).text);
  if (texts.length < 2) return texts[0] ?? "CAST(NULL AS VARCHAR)";
  return `CASE WHEN coalesce(${texts.join(", ")}) IS NOT NULL THEN ${joinedBy(
    "|",
    texts.map((text) => `coalesce(${text}, '')`),
  )} END`;
}
