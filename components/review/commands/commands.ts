import { VIEW_STATES } from "@/lib/triage/review/review-schema";
import { getTakenKeyCheck } from "../decide/earlier-row-effect";
import type { Review } from "../state/use-review";
import { NO_FILTER } from "../state/use-view";
import {
  askVerdict,
  duplicateCheck,
  extendSelection,
  keepOfEach,
  startFix,
  stepCause,
  stepColumn,
  toggleSort,
} from "./actions";

export const GROUPS = ["Decide", "Select", "Move", "View"] as const;

export interface Command {
  title: string;
  group: (typeof GROUPS)[number];
  /** As `KeyboardEvent.key` names them, after `Mod+` or `Shift+`. The first is the one shown. */
  keys: string[];
  /** Why it cannot run now, if so. An empty text says nothing. */
  obstacle?(review: Review): string | undefined;
  run(review: Review): void;
}

const PAGE_ROWS = 20;

function noTarget({ readOnly, target, rows, cursor }: Review): string | undefined {
  if (readOnly || target) return readOnly;
  return rows.ready && cursor.at ? `Row ${cursor.at.row} is not open, so there is nothing to decide.` : "";
}

function cannotWaive({ target, wholeCause }: Review): string | undefined {
  if (wholeCause?.warns && target?.rows.length === 0)
    return `${wholeCause.check} only warns. These rows are open for other causes.`;
  const failures = target?.rows.flatMap((row) => row.failures.filter(({ status }) => status === "fails")) ?? [];
  const firm = (target?.rows.length ? failures : [wholeCause]).find((one) => one && !one.can_be_waived);
  return firm && `${firm.check} cannot be waived: the value has no typed form. Fix or reject instead.`;
}

const noDuplicates = (review: Review): string | undefined =>
  review.readOnly ?? (duplicateCheck(review) ? undefined : "Go to a duplicate, or to the cause of duplicates, first.");

const notOpenRows = ({ readOnly, view }: Review): string | undefined =>
  readOnly ?? (view.filtered.state === "open" ? undefined : "Show the open rows first: only they can be decided.");

const readOnly = (review: Review): string | undefined => review.readOnly;

const move = (title: string, keys: string[], run: Command["run"]): Command => ({ title, group: "Move", keys, run });

/** The one table behind the keys, the buttons, the palette and the help. */
export const COMMANDS = {
  release: {
    title: "Release",
    group: "Decide",
    keys: ["1"],
    obstacle: (review) => noTarget(review) ?? cannotWaive(review),
    run: (review) => askVerdict(review, { action: "release" }),
  },
  fix: { title: "Fix", group: "Decide", keys: ["2", "F2"], obstacle: noTarget, run: startFix },
  reject: {
    title: "Reject",
    group: "Decide",
    keys: ["3"],
    obstacle: noTarget,
    run: (review) => askVerdict(review, { action: "reject" }),
  },
  suggestions: {
    title: "Apply suggestions",
    group: "Decide",
    keys: ["s"],
    obstacle: noTarget,
    run: ({ target, setPrompt, wholeCause }) =>
      target &&
      setPrompt({
        kind: "bulk-fix",
        target,
        suggested: true,
        column: target.count > 1 ? wholeCause?.columns[0] : undefined,
      }),
  },
  keepThis: {
    title: "Keep this one, reject its copies",
    group: "Decide",
    keys: ["4"],
    obstacle: (review) => noTarget(review) ?? noDuplicates(review),
    run: (review) => askVerdict(review, { action: "keep", keep: "selected", check: duplicateCheck(review) ?? "" }),
  },
  keepFirst: {
    title: "Keep the first of each group",
    group: "Decide",
    keys: ["5"],
    obstacle: (review) => notOpenRows(review) ?? noDuplicates(review),
    run: (review) => keepOfEach(review, "first"),
  },
  keepLast: {
    title: "Keep the last of each group",
    group: "Decide",
    keys: ["6"],
    obstacle: (review) => notOpenRows(review) ?? noDuplicates(review),
    run: (review) => keepOfEach(review, "last"),
  },
  keepEarlier: {
    title: "Keep the earlier run's row, reject this one",
    group: "Decide",
    keys: ["7"],
    obstacle: (review) =>
      noTarget(review) ?? (getTakenKeyCheck(review) ? undefined : "No other run has accepted this row's key."),
    run: (review) => askVerdict(review, { action: "keep", keep: "first", check: getTakenKeyCheck(review) ?? "" }),
  },
  wait: {
    title: "Mark or unmark as waiting on the sender",
    group: "Decide",
    keys: ["w"],
    obstacle: ({ readOnly, cause }) => readOnly ?? (cause?.check ? undefined : "Go to a cause first."),
    run: ({ cause, setPrompt }) => cause && setPrompt({ kind: "wait", cause }),
  },
  importCorrections: {
    title: "Import corrections",
    group: "Decide",
    keys: ["i"],
    obstacle: readOnly,
    run: ({ setPrompt }) => setPrompt({ kind: "corrections" }),
  },
  undo: {
    title: "Undo",
    group: "Decide",
    keys: ["z", "Mod+z"],
    obstacle: ({ readOnly, decisions }) =>
      readOnly ??
      (decisions.canUndo ? undefined : "Nothing to undo from this visit. Earlier decisions are in each row's history."),
    run: ({ decisions }) => void decisions.undoLast(),
  },

  select: {
    title: "Select or unselect the row",
    group: "Select",
    keys: ["x", " "],
    obstacle: readOnly,
    run: ({ cursor: { row }, selection }) => row && selection.set([row], !selection.has(row)),
  },
  selectDown: {
    title: "Select downwards",
    group: "Select",
    keys: ["Shift+j", "Shift+ArrowDown"],
    obstacle: readOnly,
    run: (review) => extendSelection(review, 1),
  },
  selectUp: {
    title: "Select upwards",
    group: "Select",
    keys: ["Shift+k", "Shift+ArrowUp"],
    obstacle: readOnly,
    run: (review) => extendSelection(review, -1),
  },
  selectAll: {
    title: "Select all matching",
    group: "Select",
    keys: ["a", "Mod+a"],
    obstacle: notOpenRows,
    run: ({ selection }) => selection.selectAll(),
  },
  clear: {
    title: "Clear the selection",
    group: "Select",
    keys: ["Escape"],
    run({ selection, setPane }) {
      selection.clear();
      setPane("rows");
    },
  },

  down: move("Next row", ["j", "ArrowDown"], ({ cursor }) => cursor.moveBy(1)),
  up: move("Previous row", ["k", "ArrowUp"], ({ cursor }) => cursor.moveBy(-1)),
  right: move("Next column", ["l", "ArrowRight"], (review) => stepColumn(review, 1)),
  left: move("Previous column", ["h", "ArrowLeft"], (review) => stepColumn(review, -1)),
  pageDown: move("A page down", ["PageDown"], ({ cursor }) => cursor.moveBy(PAGE_ROWS)),
  pageUp: move("A page up", ["PageUp"], ({ cursor }) => cursor.moveBy(-PAGE_ROWS)),
  top: move("First row", ["g", "Home", "Mod+Home"], ({ cursor }) => cursor.moveTo(0)),
  bottom: move("Last row", ["Shift+g", "End", "Mod+End"], ({ cursor }) => cursor.moveTo(Infinity)),

  nextCause: { title: "Next cause", group: "View", keys: ["n"], run: (review) => stepCause(review, 1) },
  previousCause: { title: "Previous cause", group: "View", keys: ["p"], run: (review) => stepCause(review, -1) },
  nextState: {
    title: "Show the next state",
    group: "View",
    keys: ["v"],
    run: ({ view }) =>
      view.change({ state: VIEW_STATES[(VIEW_STATES.indexOf(view.filtered.state) + 1) % VIEW_STATES.length] }),
  },
  sort: {
    title: "Sort by this column",
    group: "View",
    keys: ["o"],
    run: (review) => review.cursor.column && toggleSort(review, review.cursor.column),
  },
  search: {
    title: "Search",
    group: "View",
    keys: ["/"],
    run({ search }) {
      search.current?.focus();
      search.current?.select();
    },
  },
  clearFilters: { title: "Clear the filters", group: "View", keys: ["c"], run: ({ view }) => view.change(NO_FILTER) },
  open: {
    title: "Open the row, on a narrow screen",
    group: "View",
    keys: ["Enter"],
    run: ({ setPane }) => setPane("row"),
  },
  palette: {
    title: "All commands",
    group: "View",
    keys: ["Mod+k"],
    run: ({ setPrompt }) => setPrompt({ kind: "palette" }),
  },
  help: { title: "Keyboard help", group: "View", keys: ["?"], run: ({ setPrompt }) => setPrompt({ kind: "help" }) },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof COMMANDS;

export const ALL_COMMANDS: Command[] = Object.values(COMMANDS);
