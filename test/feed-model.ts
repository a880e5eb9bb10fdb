// A naive model of a feed's records, in plain arrays. It imports nothing, and is the oracle of
// lib/delivery/exactly-once.test.ts. Lines have the columns id, q, note and, in the wide schema, extra.

export type LoadMode = "unset" | "append" | "upsert" | "snapshot";
export type ModelContract = { mode: LoadMode; isKeyed: boolean; minimum: number; isWide: boolean };
export type Cells = Record<string, string>;

/** Everything that decisions have done to one row. An undo restores the previous value. */
export type Standing = {
  state: "open" | "accepted" | "rejected";
  edits: Cells;
  waivers: string[];
  /** The checks that the row failed when it was decided. Null if it has no decision. */
  decidedChecks: string[] | null;
  /** It was kept in preference to the rows of earlier runs with its key. */
  displacesEarlier: boolean;
};

export type ModelRow = {
  line: string;
  cells: Cells | null;
  standing: Standing;
  hasLeftDownstream?: boolean;
  arrivalFailures?: string[];
};

export type ModelRun = {
  id: string;
  contract: ModelContract;
  lines: string[];
  rows: ModelRow[];
  time: number;
  predecessors: ModelRun[];
  failedGuards?: string[];
  isBlocked: boolean;
  isWithdrawn: boolean;
  isPurged: boolean;
};

type Version = { run: ModelRun; row: ModelRow };

const UNDECIDED: Standing = { state: "open", edits: {}, waivers: [], decidedChecks: null, displacesEarlier: false };

export const listColumns = ({ isWide }: ModelContract): string[] => ["id", "q", "note", ...(isWide ? ["extra"] : [])];
export const isVersioned = ({ mode }: ModelContract): boolean => mode === "upsert" || mode === "snapshot";
export const isAccepted = (row: ModelRow): boolean => row.standing.state === "accepted";
export const getCells = (row: ModelRow): Cells => ({ ...row.cells, ...row.standing.edits });
export const isMalformed = (row: ModelRow): boolean => getCells(row).q === undefined;

const normalizeNumber = (text = ""): string => (/^-?\d+$/.test(text) ? String(Number(text)) : text);
const formatCells = ({ id, q, note, extra }: Cells): string => [id, normalizeNumber(q), note, extra ?? ""].join();
const formatArrival = (row: ModelRow): string => (row.cells ? formatCells(row.cells) : `malformed ${row.line}`);
export const formatValues = (row: ModelRow): string => formatCells(getCells(row));
export const getKey = (run: ModelRun, row: ModelRow): string | null =>
  (run.contract.isKeyed && getCells(row).id) || null;
const getIdentity = (run: ModelRun, row: ModelRow): string =>
  (run.contract.isKeyed && row.cells?.id) || formatArrival(row);

/** The identity of a row as it now stands, with its edits. */
const getRecord = ({ run, row }: Version): string =>
  getKey(run, row) ?? (isMalformed(row) ? formatArrival(row) : formatValues(row));
const listAcceptedFirst = ({ rows }: ModelRun): ModelRow[] => [
  ...rows.filter(isAccepted),
  ...rows.filter((row) => !isAccepted(row)),
];

function parseLine(contract: ModelContract, line: string): ModelRow {
  const [columns, fields] = [listColumns(contract), line.split(",")];
  const cells = Object.fromEntries(columns.map((column, index) => [column, fields[index] ?? ""]));
  return { line, cells: fields.length === columns.length ? cells : null, standing: UNDECIDED };
}

/** Removes and returns the first element that satisfies `predicate`. */
function takeFirst<T>(items: T[], predicate: (item: T) => boolean): T | undefined {
  const index = items.findIndex(predicate);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}

/** Applies one snapshot without a key to the versions that stood before it. */
function applyKeylessSnapshot(before: Version[], run: ModelRun, keepsAbsent: boolean): Version[] {
  const unmatched = [...before];
  const after: Version[] = [];
  for (const row of listAcceptedFirst(run)) {
    const previous = takeFirst(unmatched, (old) => formatValues(old.row) === formatValues(row));
    if (isAccepted(row)) after.push({ run, row });
    else if (previous) after.push(previous);
  }
  return keepsAbsent ? [...after, ...unmatched] : after;
}

export class FeedModel {
  runs: ModelRun[] = [];

  createRun(contract: ModelContract, lines: string[], time: number, predecessors: ModelRun[]): ModelRun {
    const rows = lines.map((line) => parseLine(contract, line));
    return { id: "", contract, lines, rows, time, predecessors, isBlocked: false, isWithdrawn: false, isPurged: false };
  }

  isReplaced(run: ModelRun): boolean {
    return this.runs.some((other) => other.predecessors.includes(run) && !other.isBlocked && !other.isWithdrawn);
  }

  /** The runs that count downstream, oldest first. Those that retention has purged still do. */
  listEffectiveRuns(): ModelRun[] {
    return this.runs
      .filter((run) => !run.isBlocked && !run.isWithdrawn && !this.isReplaced(run))
      .sort((left, right) => left.time - right.time);
  }

  /** The effective runs, other than `run` and those that it replaces. */
  listOtherRuns(run: ModelRun): ModelRun[] {
    return this.listEffectiveRuns().filter((other) => other !== run && !run.predecessors.includes(other));
  }

  /** A run is read-only once a later snapshot exists. */
  isFrozen(run: ModelRun): boolean {
    return this.listOtherRuns(run).some((other) => other.contract.mode === "snapshot" && other.time > run.time);
  }

  listEditableRuns(): ModelRun[] {
    return this.listEffectiveRuns().filter((run) => !run.isPurged && !this.isFrozen(run));
  }

  /** The open rows of `run` that no newer version supersedes. */
  listOpenRows(run: ModelRun): ModelRow[] {
    const newerRecords = this.listOtherRuns(run)
      .filter((other) => other.time > run.time && isVersioned(other.contract))
      .flatMap((other) => other.rows.map((row) => getRecord({ run: other, row })));
    return run.rows.filter((row) => row.standing.state === "open" && !newerRecords.includes(getRecord({ run, row })));
  }

  /** The runs with the same typed rows, in the same order, as `run`. */
  listEqualRuns(run: ModelRun): ModelRun[] {
    const formatRows = ({ rows }: ModelRun): string => rows.map(formatArrival).join("\n");
    return this.runs.filter((other) => formatRows(other) === formatRows(run));
  }

  /** The other rows of `run` that have the key of `row` and are not rejected. */
  listDuplicates(run: ModelRun, row: ModelRow): ModelRow[] {
    const key = getKey(run, row);
    return run.rows.filter(
      (other) => key !== null && other !== row && other.standing.state !== "rejected" && getKey(run, other) === key,
    );
  }

  /** The standing rows of other runs that have the key of `row`. */
  listKeyHolders(run: ModelRun, row: ModelRow): Version[] {
    const key = getKey(run, row);
    const versions = this.listStandingVersions(this.listOtherRuns(run));
    return versions.filter((other) => key !== null && getKey(other.run, other.row) === key);
  }

  /** A run that `run` replaces had the key of `row` as clean, and no other run's row was kept in its place. */
  isOwnKey(run: ModelRun, row: ModelRow): boolean {
    const wasClean = (other: ModelRow): boolean => isAccepted(other) && !other.standing.decidedChecks;
    return (
      this.listDuplicates(run, row).length === 0 &&
      this.listKeyHolders(run, row).every((holder) => !holder.row.standing.displacesEarlier) &&
      run.predecessors.some(
        (old) => !old.isBlocked && old.rows.some((other) => wasClean(other) && getKey(old, other) === getKey(run, row)),
      )
    );
  }

  /** The ids of the checks that `row` fails now, waived or not. */
  listFailures(run: ModelRun, row: ModelRow): string[] {
    if (isMalformed(row)) return ["structure"];
    const { id, q = "" } = getCells(row);
    const failures: string[] = [];
    if (run.contract.isKeyed && !id) failures.push("id.required");
    if (!/^-?\d+$/.test(q)) failures.push("q.type");
    else if (Number(q) < run.contract.minimum) failures.push("q.min");
    const isTaken = run.contract.mode === "unset" && this.listKeyHolders(run, row).length > 0;
    if (isTaken || this.listDuplicates(run, row).length > 0) failures.push("id.unique");
    return failures;
  }

  /** Accepts `row` if it is not rejected and each of its failures is waived. */
  judgeRow(run: ModelRun, row: ModelRow): void {
    if (row.standing.state === "rejected") return;
    const passes = this.listFailures(run, row).every((check) => row.standing.waivers.includes(check));
    row.standing = { ...row.standing, state: passes ? "accepted" : "open" };
  }

  /** Gives the rows of a new or unblocked run their carried decisions and their states. */
  judgeRun(run: ModelRun): void {
    for (const row of run.rows) row.standing = UNDECIDED;
    const failures = run.rows.map((row) =>
      this.listFailures(run, row).filter((check) => check !== "id.unique" || !this.isOwnKey(run, row)),
    );
    const previousVersions = this.matchPreviousVersions(run);
    run.rows.forEach((row, index) => {
      const previous = previousVersions.get(row);
      const { decidedChecks, edits, state } = previous?.standing ?? UNDECIDED;
      if (!previous || !decidedChecks) return;
      const columns = [...Object.keys(edits), ...decidedChecks.map((check) => check.split(".")[0] ?? "")];
      const isUnchanged = previous.cells
        ? columns.every((column) => normalizeNumber(previous.cells?.[column]) === normalizeNumber(row.cells?.[column]))
        : previous.line === row.line;
      const isStaleRejection =
        state === "rejected" && decidedChecks.includes("id.unique") && !failures[index]?.includes("id.unique");
      if (isUnchanged && !isStaleRejection) row.standing = previous.standing;
    });
    run.rows.forEach((row, index) => {
      // Nothing is released as a side effect of a carried decision on another row.
      row.arrivalFailures = failures[index];
      if (row.standing.decidedChecks) this.judgeRow(run, row);
      else if (failures[index]?.length === 0) row.standing = { ...UNDECIDED, state: "accepted" };
    });
  }

  /** For each row of `run`, its record's previous version: in a run that it replaces, else in the newest earlier run. */
  matchPreviousVersions(run: ModelRun): Map<ModelRow, ModelRow> {
    const matches = new Map<ModelRow, ModelRow>();
    const earlierRuns = this.listOtherRuns(run).filter((other) => isVersioned(run.contract) && other.time < run.time);
    const lastSnapshot = earlierRuns.findLastIndex((other) => other.contract.mode === "snapshot");
    const seenIdentities: string[] = [];
    for (const source of [...run.predecessors, ...earlierRuns.slice(Math.max(lastSnapshot, 0)).reverse()]) {
      if (run.predecessors.includes(source) && source.lines.join("\n") === run.lines.join("\n")) {
        run.rows.forEach((row, index) => {
          const previous = source.rows[index];
          if (previous?.standing.decidedChecks) matches.set(row, previous);
        });
        continue;
      }
      const candidates = listAcceptedFirst(source);
      for (const describe of [formatArrival, (row: ModelRow) => getIdentity(run, row)])
        for (const row of run.rows) {
          if (matches.has(row) || seenIdentities.includes(getIdentity(run, row))) continue;
          const previous = takeFirst(candidates, (candidate) => describe(candidate) === describe(row));
          if (previous) matches.set(row, source.isPurged ? { ...previous, standing: UNDECIDED } : previous);
        }
      seenIdentities.push(...source.rows.map((row) => getIdentity(run, row)));
    }
    return matches;
  }

  /** The guards that block `run`, which is not yet effective: `max_retracted`, and `overlap ID` for each overlapping run. */
  listFailedGuards(run: ModelRun): string[] {
    const countShared = (rows: ModelRow[]): number => {
      const identities = run.rows.map((row) => getIdentity(run, row));
      return rows.filter((row) => takeFirst(identities, (identity) => identity === getIdentity(run, row))).length;
    };
    const guards = this.listEffectiveRuns()
      .filter((other) => !this.isFrozen(other))
      .filter((other) => run.contract.mode === "unset" && !run.predecessors.includes(other))
      .filter(({ rows }) => countShared(rows) >= 3 && countShared(rows) * 2 > Math.min(rows.length, run.rows.length))
      .map(({ id }) => `overlap ${id}`);
    const acceptedBefore =
      run.contract.mode === "snapshot"
        ? this.listStandingVersions(this.listEffectiveRuns().filter(({ time }) => time <= run.time)).map(
            ({ row }) => row,
          )
        : run.predecessors.flatMap(({ rows, isBlocked, lines }) =>
            isBlocked || (lines === run.lines && run.predecessors.length > 1) ? [] : rows.filter(isAccepted),
          );
    const isLateSnapshot = run.contract.mode === "snapshot" && this.isFrozen(run);
    if (!isLateSnapshot && countShared(acceptedBefore) * 2 < acceptedBefore.length) guards.push("max_retracted");
    return guards;
  }

  /** The rows that downstream must hold: each effective run applied in turn, oldest first. */
  listStandingVersions(runs = this.listEffectiveRuns()): Version[] {
    let versions: Version[] = [];
    for (const run of runs) {
      const { mode, isKeyed } = run.contract;
      const keepsAbsent = run.rows.some(
        (row) => row.standing.state === "open" && (isKeyed ? getKey(run, row) === null : isMalformed(row)),
      );
      if (mode === "snapshot" && !isKeyed) {
        versions = applyKeylessSnapshot(versions, run, keepsAbsent);
        continue;
      }
      if (mode === "snapshot" && !keepsAbsent)
        versions = versions.filter((old) => run.rows.some((row) => getRecord({ run, row }) === getRecord(old)));
      for (const row of run.rows.filter(isAccepted)) {
        if (row.standing.displacesEarlier)
          versions = versions.filter((old) => old.run === run || getRecord(old) !== getRecord({ run, row }));
        versions.push({ run, row });
      }
      if (isVersioned(run.contract))
        versions = versions.filter(
          (old, index, all) => !all.slice(index + 1).some((newer) => getRecord(newer) === getRecord(old)),
        );
    }
    return versions;
  }

  /** Call after each step. A purged row that stopped standing may have been retracted, and cannot be sent again. */
  markDepartedRows(): void {
    const standingValues = this.listStandingVersions().map(({ row }) => formatValues(row));
    for (const row of this.runs.flatMap(({ rows }) => rows))
      if (!standingValues.includes(formatValues(row))) row.hasLeftDownstream = true;
  }

  /** Retention must have waited for each standing row's delivery. Other rows of `run` may never have gone out. */
  markPurged(run: ModelRun): void {
    const standingRows = this.listStandingVersions().map(({ row }) => row);
    for (const row of run.isPurged ? [] : run.rows)
      row.hasLeftDownstream = !standingRows.includes(row) && row.hasLeftDownstream !== false;
    run.isPurged = true;
  }

  /** Call when downstream has loaded everything that is owed. */
  markDelivered(): void {
    for (const { run, row } of this.listStandingVersions()) if (!run.isPurged) row.hasLeftDownstream = false;
  }

  /** The values that downstream must hold, and those that it holds only if they were never retracted. */
  getExpectedRows(): { required: string[]; optional: string[] } {
    const expected = { required: [] as string[], optional: [] as string[] };
    for (const { run, row } of this.listStandingVersions())
      expected[run.isPurged && row.hasLeftDownstream ? "optional" : "required"].push(formatValues(row));
    return expected;
  }
}
