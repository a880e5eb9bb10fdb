import { columnsOf } from "@/lib/checks/registry";
import type { Check, Contract } from "@/lib/contract/contract";
import { DIMENSIONS, type Dimension } from "@/lib/contract/vocabulary";
import type { CheckResult, Report } from "@/lib/run/report-schema";
import {
  type Cell,
  type CellState,
  type ColumnCoverage,
  type DatasetCoverage,
  isGap,
  type Offer,
} from "./coverage-schema";
import { columnOffer, datasetOffer } from "./offers";

/** Listing one of these only tunes it. `row_count` is not among them, as a range of one's own does say something. */
const ALWAYS_ON = ["structure", "columns", "extra_columns", "max_quarantined", "overlap", "max_retracted"];

export const countsAsCover = ({ implicit, kind }: Check): boolean => !implicit && !ALWAYS_ON.includes(kind);

/** A check of the current contract, and what the last run made of it. */
interface Verdict extends Pick<CheckResult, "status" | "dimension" | "columns"> {
  isType: boolean;
  hasRows: boolean;
}

function verdictsOf(contract: Contract, last: Report | null): Verdict[] {
  const results = new Map(last?.checks.map((result) => [result.id, result]));
  return contract.checks.filter(countsAsCover).map((check) => {
    const result = results.get(check.id);
    const hasRows = result?.level === "row";
    // A pass says nothing if no row could be judged. `last` has no result for a check that has changed since.
    const speaks = result !== undefined && (!hasRows || result.not_judged < (last?.counts.total ?? 0));
    const status = speaks ? result.status : "not_run";
    return { status, dimension: check.dimension, columns: columnsOf(check), isType: check.kind === "type", hasRows };
  });
}

function stateOf(verdicts: Verdict[]): [CellState, Verdict[]] {
  const failed = verdicts.filter(({ status }) => status === "failed");
  const notRun = verdicts.filter(({ status }) => status === "not_run");
  if (failed.length > 0) return ["failing", failed];
  if (verdicts.length === 0) return ["unchecked", []];
  if (verdicts.every(({ isType }) => isType)) return ["type_only", verdicts];
  return notRun.length > 0 ? ["not_run", notRun] : ["passing", verdicts];
}

const cellsOf = (verdicts: Verdict[], offerFor: (dimension: Dimension) => Offer | null): Cell[] =>
  DIMENSIONS.map((dimension) => {
    const own = verdicts.filter((verdict) => verdict.dimension === dimension);
    const [state, deciding] = stateOf(own);
    return {
      dimension,
      state,
      checks: own.length,
      in_state: deciding.length,
      has_rows: state === "failing" && deciding.some(({ hasRows }) => hasRows),
      offer: isGap({ state }) ? offerFor(dimension) : null,
    };
  });

const undeclaredColumns = ({ columns }: Contract, last: Report | null): string[] =>
  last?.unchecked_columns.filter((extra) => !columns.some(({ name }) => name === extra)) ?? [];

export function datasetCoverage(contract: Contract, last: Report | null): DatasetCoverage {
  const verdicts = verdictsOf(contract, last);
  return {
    dataset: contract.dataset,
    last: last && { run: last.run, file: last.file, at: last.at },
    cells: cellsOf(verdicts, (dimension) => datasetOffer(contract, dimension)),
    columns: contract.columns.length + undeclaredColumns(contract, last).length,
    checked_columns: new Set(verdicts.flatMap(({ isType, columns }) => (isType ? [] : columns))).size,
  };
}

export function columnCoverage(contract: Contract, last: Report | null): ColumnCoverage[] {
  const verdicts = verdictsOf(contract, last);
  const declared = contract.columns.map((column) => ({
    column: column.name,
    type: column.type,
    cells: cellsOf(
      verdicts.filter(({ columns }) => columns.includes(column.name)),
      (dimension) => columnOffer(contract, dimension, column),
    ),
  }));
  const undeclared = undeclaredColumns(contract, last).map((column) => ({
    column,
    type: null,
    cells: cellsOf([], () => null),
  }));
  return [...declared, ...undeclared];
}
