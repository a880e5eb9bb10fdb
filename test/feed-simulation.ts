import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { isLazaretError } from "@/lib/errors";
import { importCorrections } from "@/lib/triage/corrections/import-corrections";
import { unblock } from "@/lib/triage/unblock";
import { undo } from "@/lib/triage/undo";
import { withdrawRun } from "@/lib/triage/withdraw";
import { applyRetention } from "@/lib/upkeep/retain";
import { verify } from "@/lib/upkeep/verify";
import { listBlockingChecks } from "./feed";
import { CRASH_POINTS, createLoader, runWithFailingInsert } from "./feed-loader";
import {
  FeedModel,
  getCells,
  getKey,
  isAccepted,
  isMalformed,
  isVersioned,
  type LoadMode,
  listColumns,
  type ModelContract,
} from "./feed-model";
import { actor, grounds, openSite } from "./site";

export type Scenario = { isKeyed: boolean; modes: LoadMode[] };

const KEYS = [..."abcdefghijkl"];
const QUANTITIES = ["1", "1", "1", "01", "2", "2", "3", "0", "0", "-1", "x"];
const START_TIME = Date.UTC(2026, 0, 1);
const HOUR_MS = 3_600_000;

function formatContract({ mode, isKeyed, minimum, isWide }: ModelContract): string {
  return [
    "retain: 30d",
    mode === "unset" ? "" : `load_mode: ${mode}`,
    isKeyed ? "key: id" : "",
    "columns:",
    `  id: ${isKeyed ? "{ type: string, required: true, unique: true }" : "string"}`,
    `  q: { type: integer, min: ${minimum} }`,
    "  note: string",
    isWide ? "  extra: string" : "",
  ].join("\n");
}

/**
 * Applies `stepCount` random steps to a workspace and to `FeedModel`, and compares the two. The model learns only ids,
 * which runs retention purged, and whether a step that may be refused was. Returns the name of each step that took effect.
 */
export async function simulateFeed({ isKeyed, modes }: Scenario, seed: number, stepCount: number): Promise<string[]> {
  const randomNumbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: stepCount * 200 });
  const drawInteger = (limit) => randomNumbers.pop() % limit;
  const drawItem = (items) => items[drawInteger(items.length)];

  let contract: ModelContract = { mode: modes[0], isKeyed, minimum: 1, isWide: false };
  const site = openSite(formatContract(contract));
  const { workspace } = site;
  const loader = await createLoader(workspace);
  const model = new FeedModel();
  const trace: string[] = [];
  const decisions = [];
  let clock = 0;
  let hasCrashed = false;

  const getName = (run) => `R${model.runs.indexOf(run)}`;
  const getRowNumber = (run, row) => run.rows.indexOf(row) + 1;
  const fitSchema = (line) => line.replace(/,e$/, "") + (contract.isWide ? ",e" : "");

  function drawLine(key = drawItem(KEYS)) {
    const defect = drawInteger(24);
    if (defect === 0) return `${key},1,n,too,many`;
    return `${defect === 1 && isKeyed ? "" : key},${drawItem(QUANTITIES)},${drawItem(["n", "n", "m"])}`;
  }

  function drawLines() {
    const offset = drawInteger(KEYS.length);
    const lines = Array.from({ length: 3 + drawInteger(3) }, (_, index) =>
      drawLine(KEYS[(offset + index) % KEYS.length]),
    );
    return drawInteger(3) === 0 ? [...lines, drawItem([lines[1], drawLine(lines[1][0].replace(",", "a"))])] : lines;
  }

  function drawRevision({ lines }) {
    const revised = lines.flatMap((line) => {
      const reformatted = line.replace(/,(\d),/, ",0$1,");
      const changes = [[], [drawLine(line[0].replace(",", "a"))], [line.replace(",n", ",m")], [reformatted]];
      return changes[drawInteger(10)] ?? [line];
    });
    return revised.length < 3 || drawInteger(2) === 0 ? [...revised, drawLine()] : revised;
  }

  /** `refusal` says whether the model requires, allows or forbids one. Returns null if `action` was refused. */
  async function attempt(description, refusal: "required" | "allowed" | "forbidden", action) {
    trace.push(description);
    const result = await action().catch((error) => {
      if (!isLazaretError(error) || refusal === "forbidden") throw error;
      trace.push(`refused: ${trace.pop()}: ${error.message}`);
      return null;
    });
    if (refusal === "required") expect(result, "the step is refused").toBeNull();
    return result;
  }

  async function checkLines(name, drawnLines, { replaced = undefined, linked = undefined, isLate = false } = {}) {
    const lines = linked?.lines ?? drawnLines.map(fitSchema);
    const inheritsTime = replaced && !linked && isVersioned(contract);
    if (!isLate) clock += 1000;
    const newTime = isLate ? clock - 1500 - trace.length : clock;
    const time = inheritsTime ? replaced.time : (linked?.time ?? newTime);
    const run = model.createRun(contract, lines, time, [linked, replaced].filter(Boolean));
    // Equal files have example tests. Here they occur as retries, links, rechecks and values that change back.
    const equalRuns = model.listEqualRuns(run).filter((other) => other !== linked);
    const isRecheck = (other) => other === replaced && formatContract(other.contract) !== formatContract(contract);
    const isReversal = (other) =>
      name === "revert" && other.contract === contract && model.listEffectiveRuns().slice(0, -1).includes(other);
    if (!equalRuns.every((other) => isRecheck(other) || isReversal(other))) return;

    const options = { replaces: replaced?.id, at: inheritsTime ? undefined : new Date(START_TIME + time * 1000) };
    const checkFile = () => site.check([listColumns(contract).join(), ...lines], options);
    if (drawInteger(10) === 0)
      await expect(runWithFailingInsert(workspace, "runs", checkFile)).rejects.toThrow("crash");
    const description = `${name} R${model.runs.length} t=${time} [${run.predecessors.map(getName)}] ${lines.join(" ")}`;
    const report = await attempt(description, "forbidden", checkFile);
    const guards = model.listFailedGuards(run);
    const overlaps = report.overlaps.map((id) => `overlap ${id}`);
    expect([...listBlockingChecks(report).filter((id) => id !== "overlap"), ...overlaps].sort()).toEqual(guards.sort());
    expect(report.repeat).toBe(false);
    model.judgeRun(run);
    model.runs.push(Object.assign(run, { id: report.run, isBlocked: guards.length > 0, failedGuards: guards }));
    if (run.isBlocked) trace.push(`blocked ${guards}`);
    if (drawInteger(6) === 0)
      expect(await attempt("retry", "forbidden", checkFile)).toMatchObject({ run: run.id, repeat: true });
  }

  /** Calls `updateModel`, which returns the kind of refusal, then `action`. Reverts the model if that is refused. */
  async function decideRows(description, run, updateModel, action) {
    const before = run.rows.map((row) => ({ row, standing: row.standing }));
    const refusal = updateModel();
    const changed = before.filter(({ row, standing }) => row.standing !== standing);
    const revert = () => {
      for (const { row, standing } of changed) row.standing = standing;
    };
    const result = await attempt(description, refusal, action);
    if (result) decisions.push({ id: result.decision, description, run, rows: changed.map(({ row }) => row), revert });
    else revert();
  }

  function updateStanding(run, row, changes, failures = model.listFailures(run, row)) {
    const decidedChecks = [...(row.standing.decidedChecks ?? []), ...failures];
    row.standing = { ...row.standing, ...changes, decidedChecks };
    model.judgeRow(run, row);
  }

  const isDoubled = (run, row) =>
    isVersioned(run.contract) && isAccepted(row) && model.listDuplicates(run, row).some(isAccepted);

  function editRow(run, row, edits) {
    const failuresBefore = model.listFailures(run, row);
    const hadKey = getKey(run, row) !== null;
    const waivers = row.standing.waivers.filter((check) => !(check.split(".")[0] in edits));
    updateStanding(run, row, { edits: { ...row.standing.edits, ...edits }, waivers });
    if (!model.listFailures(run, row).includes("id.unique")) return "forbidden";
    if ("id" in edits) return hadKey ? "required" : "allowed";
    return failuresBefore.includes("id.unique") && !isDoubled(run, row) && run.contract.mode !== "unset"
      ? "forbidden"
      : "allowed";
  }

  const withOpenRow =
    (step, predicate = (_run, _row) => true) =>
    () => {
      const candidates = model
        .listEditableRuns()
        .flatMap((run) => model.listOpenRows(run).map((row) => ({ run, row })))
        .filter(({ run, row }) => predicate(run, row));
      if (candidates.length === 0) return;
      const { run, row } = drawItem(candidates);
      return step(run, row, `${getName(run)}:${getRowNumber(run, row)}`, [getRowNumber(run, row)]);
    };

  const withRun = (listRuns, step) => () => {
    const runs = listRuns();
    return runs.length > 0 ? step(drawItem(runs)) : undefined;
  };
  const listEditableRuns = () => model.listEditableRuns();
  const listReplaceableRuns = () => listEditableRuns().filter((run) => run.contract.mode === contract.mode);
  const drawQuantity = (row) => drawItem(["1", "7", "8"].filter((value) => Number(value) !== Number(getCells(row).q)));
  const countDoubledKeys = () => {
    const keys = model
      .listStandingVersions()
      .map(({ run, row }) => getKey(run, row))
      .filter(Boolean);
    return keys.length - new Set(keys).size;
  };

  /** Sets `run.isWithdrawn`. That may be refused if it doubles a key, or if a run that it affects has changed. */
  async function setWithdrawn(description, run, isWithdrawn, action) {
    const doubledCount = countDoubledKeys();
    const isStale = run.predecessors.some(
      (other) => other.isPurged || (!isWithdrawn && (other.isWithdrawn || model.isReplaced(other))),
    );
    run.isWithdrawn = isWithdrawn;
    const activated = isWithdrawn ? run.predecessors : [run];
    const sharesKeys = activated.some((other) =>
      other.rows.some((row) => isAccepted(row) && model.listKeyHolders(other, row).length > 0),
    );
    const isGuarded = activated.some((other) => other.contract.mode === "unset");
    const mayBeRefused = isStale || (isGuarded && (sharesKeys || countDoubledKeys() > doubledCount));
    const result = await attempt(description, mayBeRefused ? "allowed" : "forbidden", action);
    if (!result) run.isWithdrawn = !isWithdrawn;
    return result;
  }

  async function compareDownstream() {
    trace.push("deliver");
    const { inserted, retracted } = await loader.loadAll();
    const { required, optional } = model.getExpectedRows();
    const actual = loader.listRows();
    const expected = [...required];
    const count = (values, value) => values.filter((other) => other === value).length;
    for (const value of optional) if (count(actual, value) > count(expected, value)) expected.push(value);
    expect(actual).toEqual(expected.sort());
    if (!hasCrashed && model.runs.every((run) => isVersioned(run.contract)))
      expect(
        inserted.filter((values) => retracted.includes(values)),
        "unchanged records sent again",
      ).toEqual([]);
    if (retracted.length > 0) trace.push(`retracted ${retracted.join(" ")}`);
    hasCrashed = false;
    model.markDelivered();
  }

  function changeContract(name, changes) {
    contract = { ...contract, ...changes };
    site.setContract(formatContract(contract));
    trace.push(`${name} ${JSON.stringify(changes)}`);
  }

  function checkNextFile() {
    const newest = model.listEffectiveRuns().at(-1);
    const isRevision = newest && drawInteger(6) < { unset: 2, append: 2, upsert: 4, snapshot: 5 }[contract.mode];
    return checkLines("check", isRevision ? drawRevision(newest) : drawLines());
  }

  const weightedSteps = [
    [6, checkNextFile],
    [3, withRun(listReplaceableRuns, (run) => checkLines("resend", drawRevision(run), { replaced: run }))],
    [
      2,
      withRun(listReplaceableRuns, (replaced) => {
        const linked = model.runs.at(-1);
        const isLinkable =
          linked.contract === contract && linked.predecessors.length === 0 && linked.time > replaced.time;
        if (isLinkable && !linked.isWithdrawn && !linked.isPurged) return checkLines("link", [], { replaced, linked });
      }),
    ],
    [
      2,
      withRun(
        () => model.listEffectiveRuns(),
        (run) => {
          if (model.runs.every((other) => other.time < clock - 2000 || other.contract.mode === contract.mode))
            return checkLines("late", drawRevision(run), { isLate: true });
        },
      ),
    ],
    [
      1,
      withRun(
        () =>
          model
            .listEffectiveRuns()
            .slice(0, -1)
            .filter((run) => isVersioned(contract) && !run.isPurged),
        (run) => checkLines("revert", run.lines),
      ),
    ],
    [
      1,
      withRun(listReplaceableRuns, (run) => {
        changeContract("bound", { minimum: 1 - contract.minimum });
        return checkLines("recheck", run.lines, { replaced: run });
      }),
    ],
    [
      1,
      () => {
        if (drawInteger(2) === 0) changeContract("schema", { isWide: !contract.isWide });
        return checkNextFile();
      },
    ],
    [
      modes.length > 1 ? 3 : 0,
      () => {
        changeContract("switch", { mode: drawItem(modes.filter((mode) => mode !== contract.mode)) });
        return checkNextFile();
      },
    ],
    [
      4,
      withRun(
        () =>
          model.runs.filter((run) => run.isBlocked && !model.isReplaced(run) && !model.isFrozen(run) && !run.isPurged),
        async (run) => {
          // Not modelled: an unblock that meets a new guard, or previous versions that arrived after the blocked run.
          if (model.listFailedGuards(run).some((guard) => !run.failedGuards.includes(guard))) return;
          const newerRuns = model.runs.slice(model.runs.indexOf(run) + 1);
          if (isVersioned(run.contract) && newerRuns.some(({ time }) => time <= run.time)) return;
          const isStale = run.predecessors.some(
            (other) => other.isWithdrawn || other.isPurged || model.isReplaced(other) || model.isFrozen(other),
          );
          const refusal = isStale || run.contract !== contract ? "allowed" : "forbidden";
          const result = await attempt(`unblock ${getName(run)}`, refusal, () =>
            unblock(workspace, run.id, grounds, { actor }),
          );
          if (!result) return;
          model.judgeRun(run);
          Object.assign(run, { id: result.run ?? run.id, isBlocked: false });
        },
      ),
    ],
    [
      3,
      withOpenRow(
        (run, row, name, rowNumbers) =>
          decideRows(
            `release ${name}`,
            run,
            () => {
              // A key that was taken after the row arrived is shown by the first decision, and waived by a later one.
              const isKnown =
                run.contract.mode !== "unset" ||
                row.standing.decidedChecks ||
                row.arrivalFailures.includes("id.unique");
              const failures = model.listFailures(run, row).filter((check) => check !== "id.unique" || isKnown);
              updateStanding(run, row, { waivers: [...row.standing.waivers, ...failures] });
              return failures.includes("q.type") || isDoubled(run, row) ? "required" : "forbidden";
            },
            () => site.decide("release", run.id, rowNumbers),
          ),
        (run, row) => !isMalformed(row) && (!isKeyed || getKey(run, row) !== null),
      ),
    ],
    [
      2,
      withOpenRow((run, row, name, rowNumbers) =>
        decideRows(
          `reject ${name}`,
          run,
          () => {
            updateStanding(run, row, { state: "rejected" });
            return "forbidden";
          },
          () => site.decide("reject", run.id, rowNumbers),
        ),
      ),
    ],
    [
      5,
      withOpenRow((run, row, name, rowNumbers) => {
        const id = drawItem(KEYS.filter((key) => key !== getCells(row).id));
        const q = drawQuantity(row);
        const changesKey = isKeyed && (!getKey(run, row) || drawInteger(3) === 0);
        const wholeRow = { id, q, note: "n", ...(run.contract.isWide && { extra: "e" }) };
        const edits = isMalformed(row) ? wholeRow : changesKey ? drawItem([{ id }, { id, q }]) : { q };
        const description = `${changesKey ? "rekey" : "fix"} ${name} ${JSON.stringify(edits)}`;
        return decideRows(
          description,
          run,
          () => editRow(run, row, edits),
          () => site.set(run.id, rowNumbers, edits),
        );
      }),
    ],
    [
      2,
      withOpenRow(
        (run, row, name, [rowNumber]) => {
          const q = drawQuantity(row);
          site.write("reply.csv", `_run,_row,q\n${run.id},${rowNumber},${q}\n`);
          const request = {
            scope: { run: run.id },
            file: { path: join(site.folder, "reply.csv"), name: "reply.csv" },
            ...grounds,
          };
          return decideRows(
            `import ${name} q=${q}`,
            run,
            () => editRow(run, row, { q }),
            () => importCorrections(workspace, request, actor),
          );
        },
        (run, row) =>
          !("q" in row.standing.edits) && model.listFailures(run, row).some((check) => check.startsWith("q.")),
      ),
    ],
    [
      4,
      withOpenRow(
        (run, row, name, rowNumbers) => {
          const keep = drawItem(["first", "last", "last"]);
          const group = run.rows.filter((other) => other === row || model.listDuplicates(run, row).includes(other));
          const holders = run.contract.mode === "unset" ? model.listKeyHolders(run, row) : [];
          if (group.some(isAccepted) || holders.some((holder) => holder.run.time > run.time)) return;
          const kept = keep === "last" ? group.at(-1) : holders.length === 0 && group[0];
          return decideRows(
            `keep ${keep} ${name}`,
            run,
            () => {
              const failures = group.map((member) => model.listFailures(run, member));
              group.forEach((member, index) => {
                const keptChanges = {
                  waivers: [...member.standing.waivers, ...(holders.length > 0 ? ["id.unique"] : [])],
                  displacesEarlier: holders.length > 0,
                };
                if (member === kept) updateStanding(run, member, keptChanges, ["id.unique"]);
                else updateStanding(run, member, { state: "rejected" }, failures[index]);
              });
              if (kept) model.judgeRow(run, kept);
              return "forbidden";
            },
            () => site.decide("keep", run.id, rowNumbers, { check: "id.unique", keep }),
          );
        },
        (run, row) => model.listFailures(run, row).includes("id.unique") && !row.standing.waivers.includes("id.unique"),
      ),
    ],
    [
      2,
      withRun(listEditableRuns, async (run) => {
        const description = `withdraw ${getName(run)}`;
        const result = await setWithdrawn(description, run, true, () =>
          withdrawRun(workspace, run.id, grounds, { actor }),
        );
        if (result) decisions.push({ id: result.decision, description, run, rows: [] });
      }),
    ],
    [
      4,
      async () => {
        const candidates = decisions.filter(({ run, revert }) =>
          revert ? listEditableRuns().includes(run) : !run.isPurged,
        );
        if (candidates.length === 0) return;
        const decision = drawItem(candidates);
        const { id, run, rows, revert } = decision;
        const [description, action] = [`undo ${decision.description}`, () => undo(workspace, id, grounds, { actor })];
        const isOverwritten = decisions
          .slice(decisions.indexOf(decision) + 1)
          .some((later) => later.rows.some((row) => rows.includes(row)));
        const hasNewerVersions = model.runs.some((other) => other.time > run.time && isVersioned(other.contract));
        const result = revert
          ? await attempt(description, isOverwritten ? "required" : hasNewerVersions ? "allowed" : "forbidden", action)
          : await setWithdrawn(description, run, false, action);
        if (!result) return;
        revert?.();
        decisions.splice(decisions.indexOf(decision), 1);
      },
    ],
    [
      2,
      async () => {
        // Before the first delivery, only the period since a run was recorded protects its rows.
        const elapsedMs = loader.listRows().length > 0 ? 2000 * 24 * HOUR_MS : 0;
        const purgedIds = await applyRetention(workspace, new Date(Date.now() + elapsedMs));
        const purgedRuns = model.runs.filter((run) => purgedIds.includes(run.id));
        for (const run of purgedRuns) model.markPurged(run);
        if (purgedRuns.length > 0) trace.push(`retain ${purgedRuns.map(getName)}`);
      },
    ],
    [
      2,
      () => {
        const crashPoint = drawItem(CRASH_POINTS);
        trace.push(`crash ${crashPoint}`);
        hasCrashed = true;
        return loader.crashDelivery(crashPoint);
      },
    ],
    [8, compareDownstream],
  ];
  const steps = weightedSteps.flatMap(([weight, step]) => Array(weight).fill(step));

  try {
    for (let index = 0; index < stepCount; index++) {
      await (index === 0 ? checkNextFile : drawItem(steps))();
      model.markDepartedRows();
      for (const run of listEditableRuns()) {
        const { clean, released, fixed, open } = site.counts(run.id);
        expect({ accepted: clean + released + fixed, open }, `counts of ${getName(run)}`).toEqual({
          accepted: run.rows.filter(isAccepted).length,
          open: model.listOpenRows(run).length,
        });
      }
    }
    await compareDownstream();
    expect(await loader.loadAll()).toEqual({ inserted: [], retracted: [] });
    expect(await verify(workspace)).toMatchObject({ sound: true });
  } catch (error) {
    const difference = error.expected
      ? `\nexpected ${JSON.stringify(error.expected)}\nactual   ${JSON.stringify(error.actual)}`
      : "";
    throw new Error(`Seed ${seed}: ${error.message}${difference}\n${trace.join("\n")}`, { cause: error });
  }
  return trace.map((line) => line.split(" ")[0]);
}
