import type { ReadingRules } from "@/lib/contract/contract";
import { NUMERIC_TYPES } from "@/lib/contract/vocabulary";
import { listed } from "@/lib/words";
import type { Contest } from "./contest";
import { getPreferredSpelling, matchesPreference } from "./preferred-spelling";
import type { DecimalMark, SpelledColumn } from "./reading";
import { EXCEL_SERIAL, ISO_DATE } from "./spellings";
import { pinLine, type ReadingChoice, twoReadings } from "./two-readings";

/** A column whose spelling the contract leaves open. */
export interface OpenColumn {
  column: SpelledColumn;
  contest: Contest;
}

export interface Settlement {
  /** By column name. A column whose cells say nothing has none. */
  spellings: Map<string, string>;
  /** The mark of every numeric column that has one, if they agree. */
  decimal: DecimalMark | undefined;
  notices: string[];
}

const isNumeric = (column: SpelledColumn): boolean => NUMERIC_TYPES.includes(column.type);

/** What spellings of different columns can share: the decimal mark, or which of day and month comes first. */
const habitOf = (spelling: string): string => /^(%[dmy]).%[dm]|^[.,]$/.exec(spelling)?.[0].slice(0, 2) ?? "";

const only = <Item>(items: readonly Item[]): Item | undefined => (new Set(items).size === 1 ? items[0] : undefined);

export function settleSpellings(
  open: readonly OpenColumn[],
  rules: ReadingRules,
  file: { name: string; favoursPoint: boolean; delimiter?: string },
): Settlement {
  const habits = new Set([
    ...open.flatMap(({ contest }) => (contest.clear ? contest.leaders : [])).map(habitOf),
    ...rules.columns.map((column) => habitOf(column.format ?? "")),
    rules.read.decimal ?? "",
  ]);
  const getPreferred = ({ column }: OpenColumn): string | undefined =>
    getPreferredSpelling(column, rules.read, file.delimiter);
  // A column that clearly departs from its preference shows that the sender's spelling has changed.
  const changedHabits = open.flatMap((each) =>
    each.contest.clear
      ? each.contest.leaders.map(habitOf).filter((habit) => habit !== habitOf(getPreferred(each) ?? ""))
      : [],
  );
  const settled = open.flatMap((each) => {
    const isPreferred = (spelling: string): boolean =>
      matchesPreference(spelling, getPreferred(each), each.contest) &&
      !each.contest.leaders.some((leader) => leader !== spelling && changedHabits.includes(habitOf(leader)));
    const spelling =
      each.contest.leaders.length > 1 ? breakTie(each, habits, file, isPreferred) : each.contest.leaders[0];
    return spelling === undefined ? [] : [{ ...each, spelling }];
  });
  const numbers = settled.filter(({ column }) => isNumeric(column));
  const mark = only(numbers.map(({ spelling }) => spelling));
  const decimal = mark === "," || mark === "." ? mark : undefined;
  // A plain decimal point is not worth a notice.
  const remarkable = numbers.filter(
    ({ spelling, contest }) => spelling === "," || contest.groups.some((group) => group.disputed || group.holdsComma),
  );
  const numberNotices = [...new Set(remarkable.map(({ spelling }) => spelling))].map((spelling) => {
    const names = remarkable.filter((each) => each.spelling === spelling).map(({ column }) => column.name);
    const pin = decimal ? ` To pin it, add ${pinLine({ path: ["read", "decimal"], value: decimal })}.` : "";
    return `Numbers in ${listed(names)} were read with ${labelOf(spelling)}.${pin}`;
  });
  const dateNotices = settled
    .filter(({ column, spelling }) => !isNumeric(column) && spelling !== ISO_DATE)
    .map(({ column, spelling }) => {
      return `Dates in ${column.name} were read as ${labelOf(spelling)}. To pin it, add ${pinLine(pinOf(column, spelling))}.`;
    });
  return {
    spellings: new Map(settled.map(({ column, spelling }) => [column.name, spelling])),
    decimal,
    notices: [...numberNotices, ...dateNotices],
  };
}

function breakTie(
  { column, contest: { leaders, groups } }: OpenColumn,
  habits: ReadonlySet<string>,
  file: { name: string; favoursPoint: boolean },
  isPreferred: (spelling: string) => boolean,
): string {
  const disputed = groups.filter((group) => group.disputed);
  const tieBreaks: ((spelling: string) => boolean)[] = [
    isPreferred,
    (spelling) => habits.has(habitOf(spelling)),
    (spelling) => spelling === "." && file.favoursPoint && !groups.some((group) => group.holdsComma),
    (spelling) => column.type === "integer" && !disputed.some((group) => group.fractionMark === spelling),
    // Where numbers have a decimal comma, nobody writes the month first with dots.
    (spelling) =>
      habits.has(",") &&
      spelling.startsWith("%d.") &&
      groups.every(({ readers }) => readers.length === 0 || readers.includes(spelling)),
  ];
  const winner = tieBreaks.map((fits) => only(leaders.filter(fits))).find(Boolean);
  if (winner) return winner;

  const readings = leaders.map((spelling): ReadingChoice => {
    const preview = disputed.flatMap(({ readers, examples }) =>
      readers.includes(spelling)
        ? examples.map(([text, ...values]) => `${text} → ${values[readers.indexOf(spelling)]?.replace(/\.0$/, "")}`)
        : [],
    );
    return { label: labelOf(spelling), preview: preview.slice(0, 5), pin: pinOf(column, spelling) };
  });
  const what = isNumeric(column) ? "numbers" : "dates";
  const example = disputed[0]?.examples[0]?.[0];
  throw twoReadings(
    `The ${what} in the column ${column.name} of ${file.name}, such as ${example}, can be read in two ways.`,
    readings,
  );
}

const pinOf = (column: SpelledColumn, value: string): ReadingChoice["pin"] => ({
  path: isNumeric(column) ? ["read", "decimal"] : ["columns", column.name, "format"],
  value,
});

function labelOf(spelling: string): string {
  if (spelling === "." || spelling === ",") return spelling === "." ? "a decimal point" : "a decimal comma";
  if (spelling === EXCEL_SERIAL) return "Excel serial numbers";
  const fields = spelling.match(/%./g) ?? [];
  return fields.map((field) => (field === "%d" ? "day" : /y/i.test(field) ? "year" : "month")).join("-");
}
