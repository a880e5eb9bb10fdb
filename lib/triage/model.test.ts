import fc from "fast-check";
import { expect, test } from "vitest";
import { withDuckDb } from "@/lib/engine/duckdb";
import { getRun } from "@/lib/run/run";
import {
  CELLS,
  COLUMNS,
  failingOf,
  linesOf,
  MODEL_CONTRACT,
  MODEL_FILES,
  RULES,
  recordArbitrary,
  verdictsOf,
} from "@/test/naive-model";
import { actor, grounds, openSite } from "@/test/site";
import { hashCleanKeys } from "./clean-keys";
import { refreshFailures } from "./live-failures";
import { withProjection } from "./projections";
import { recheck } from "./recheck";
import { pageOfRows } from "./review/page";
import { undo } from "./undo";

const isFirm = (id) => id === "structure" || id.endsWith(".type");
const ownOf = (id) => RULES[id]?.own ?? [id.split(".")[0]];
const readsOf = (id) => [...ownOf(id), ...(RULES[id]?.also ?? [])];

/** The design's decisions on plain objects. Each gives the rows' new standings, or null to be refused. */
class Model {
  decisions = [];

  constructor(records) {
    this.stacks = records.map((record) => [
      { record, state: failingOf(record, records).length > 0 ? "open" : "clean", waived: [], edited: false },
    ]);
  }

  get rows() {
    return this.stacks.map((stack, at) => ({ ...stack.at(-1), row: at + 1 }));
  }

  get open() {
    return this.rows.filter(({ state }) => state === "open");
  }

  peers(instead = []) {
    const rows = this.rows.map((row) => instead.find((other) => other.row === row.row) ?? row);
    return rows.filter(({ state }) => state !== "rejected").map(({ record }) => record);
  }

  standing = (row, instead) => failingOf(row.record, this.peers(instead)).filter((id) => !row.waived.includes(id));
  settle = (row, instead) => ({
    ...row,
    state: this.standing(row, instead).length > 0 ? "open" : row.edited ? "fixed" : "released",
  });

  release(rows, only) {
    const waiving = (row) => this.standing(row).filter((id) => only === undefined || id === only);
    return rows.flatMap(waiving).some(isFirm)
      ? null
      : rows.map((row) => this.settle({ ...row, waived: [...row.waived, ...waiving(row)] }));
  }

  fix(rows, values) {
    const touches = (names) => names.some((name) => name in values);
    if (rows.some(({ record }) => record === null) && !("note" in values)) return null;
    const edited = rows.map((row) => ({
      ...row,
      record: { ...row.record, ...values },
      edited: true,
      waived: row.waived.filter((id) => !touches(readsOf(id))),
    }));
    const isRefused = edited.some(({ record }, at) => {
      const before = verdictsOf(rows[at].record, this.peers());
      const failing = failingOf(record, this.peers(edited));
      const cures = Object.keys(before).some((id) => before[id] && !failing.includes(id));
      const isExcused = (id) => ownOf(id).length > 1 && cures;
      return failing.some(
        (id) => before[id] === false || (touches(ownOf(id)) && (before[id] || isFirm(id)) && !isExcused(id)),
      );
    });
    return isRefused ? null : edited.map((row) => this.settle(row, edited));
  }

  keepFirst(rows) {
    const copies = this.open.filter((row) => failingOf(row.record, this.peers()).includes("id.unique"));
    const twinsOf = (row) => copies.filter((other) => Number(other.record.id) === Number(row.record.id));
    const members = copies.filter((row) => twinsOf(row).some((twin) => rows.some((chosen) => chosen.row === twin.row)));
    const rejected = members.filter((row) => twinsOf(row)[0] !== row).map((row) => ({ ...row, state: "rejected" }));
    return [...rejected, ...members.filter((row) => twinsOf(row)[0] === row).map((row) => this.settle(row, rejected))];
  }

  commit(decision, rows) {
    for (const row of rows) this.stacks[row.row - 1].push({ ...row, decision });
    this.decisions.push({ decision, rows: rows.map(({ row }) => row), undone: false });
  }
}

const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 3 });
const cell = (name) => fc.constantFrom(...CELLS[name]);
const someValues = fc.constantFrom(...COLUMNS).chain((name) => fc.record({ [name]: cell(name) }));
const allValues = fc.record({
  ...Object.fromEntries(COLUMNS.map((name) => [name, cell(name)])),
  note: fc.constant("n"),
});
const actionArbitrary = fc.oneof(
  fc.record({ action: fc.constantFrom("release", "reject", "keep"), picks }),
  fc.record({ action: fc.constant("release"), picks, check: fc.constantFrom(...Object.keys(RULES)) }),
  {
    weight: 3,
    arbitrary: fc.record({
      action: fc.constant("fix"),
      picks: fc.oneof(picks, fc.tuple(fc.nat())),
      values: fc.oneof(someValues, someValues, allValues),
    }),
  },
  fc.record({ action: fc.constantFrom("undo", "undo", "undo", "recheck"), picks }),
);

async function step(site, run, model, { action, picks, check, values }) {
  const attempt = (promise) => promise.catch((error) => (error.fault === "refused" ? null : Promise.reject(error)));
  if (action === "undo") {
    const target = model.decisions[picks[0] % model.decisions.length];
    if (!target) return;
    const isFree = !target.undone && target.rows.every((row) => model.rows[row - 1].decision === target.decision);
    expect(Boolean(await attempt(undo(site.workspace, target.decision, grounds, { actor })))).toBe(isFree);
    if (isFree) for (const row of target.rows) model.stacks[row - 1].pop();
    target.undone ||= isFree;
    return;
  }
  const { open } = model;
  if (open.length === 0) return;
  const rows = [...new Set(picks.map((pick) => open[pick % open.length]))];
  const numbers = rows.map(({ row }) => row);
  const [expected, decided] = {
    release: () => [
      model.release(rows, check),
      site.decide("release", run, numbers, { selection: { runs: [{ run, rows: numbers }], check } }),
    ],
    reject: () => [rows.map((row) => ({ ...row, state: "rejected" })), site.decide("reject", run, numbers)],
    fix: () => [model.fix(rows, values), site.set(run, numbers, values)],
    keep: () => [model.keepFirst(rows), site.decide("keep", run, numbers, { check: "id.unique", keep: "first" })],
    recheck: () => [
      open.map((row) => model.settle(row)).filter(({ state }) => state !== "open"),
      recheck(site.workspace, run, grounds, { actor }),
    ],
  }[action]();
  const result = await attempt(decided);
  expect(result?.count ?? 0).toBe(expected?.length ?? 0);
  if (result) model.commit(result.decision, expected);
}

const STANDINGS =
  "SELECT held.* EXCLUDE (_marks), _waived, _edits FROM held LEFT JOIN images USING (_row, _seq) ORDER BY _row";

test("any sequence of decisions leaves the rows as the model does, balanced, and as the ledger rebuilds them", async () => {
  const actions = fc.array(actionArbitrary, { minLength: 14, maxLength: 14 });
  const property = fc.asyncProperty(
    fc.array(recordArbitrary, { minLength: 10, maxLength: 16 }),
    actions,
    async (records, steps) => {
      const site = openSite(MODEL_CONTRACT, MODEL_FILES);
      const { run } = await site.check(linesOf(records));
      const model = new Model(records);
      if (records.length % 2 === 0) await withProjection(site.workspace, getRun(site.workspace, run), hashCleanKeys);
      const rowsOf = async (filter) =>
        (await pageOfRows(site.workspace, { run, state: "open", ...filter }, { offset: 0, limit: 20 })).rows.map(
          ({ row }) => row,
        );
      for (const action of steps) {
        await step(site, run, model, action);
        const live = await site.query(run, STANDINGS);
        const held = model.rows.filter(({ state }) => state !== "clean");
        expect(live.map((row) => [row._row, row._state, (row._waived ?? []).toSorted()])).toEqual(
          held.map((row) => [row.row, row.state, row.waived.toSorted()]),
        );
        const { total, ...counts } = site.counts(run);
        expect(total).toBe(records.length);
        for (const [state, count] of Object.entries(counts))
          expect(count).toBe(model.rows.filter((row) => row.state === state).length);

        await withProjection(site.workspace, getRun(site.workspace, run), refreshFailures);
        const shown = await site.query(
          run,
          `SELECT _row, "check" FROM failures JOIN held USING (_row) WHERE _state = 'open' AND status = 'fails'`,
        );
        expect(shown.map((one) => `${one._row} ${one.check}`).sort()).toEqual(
          model.open.flatMap((row) => model.standing(row).map((id) => `${row.row} ${id}`)).sort(),
        );
        const openWith = (test) => model.open.filter((row) => test(model.standing(row))).map(({ row }) => row);
        const check = action.check ?? "id.unique";
        expect(await rowsOf({ check })).toEqual(openWith((ids) => ids.includes(check)));
        expect(await rowsOf({ cause: "passes" })).toEqual(openWith((ids) => ids.length === 0));
        expect(await withDuckDb((fresh) => site.query(run, STANDINGS, fresh))).toEqual(live);
      }
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 20260816),
    numRuns: Number(process.env.RUNS ?? 6),
    endOnFailure: true,
  });
});
