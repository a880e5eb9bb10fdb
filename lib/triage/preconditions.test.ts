import { expect, test } from "vitest";
import { ledgerHead } from "@/lib/workspace/ledger";
import { actor, grounds, openSite } from "@/test/site";
import { decide } from "./decide";
import { previewFix } from "./fix";
import { pageOfRows } from "./review/page";
import { undo } from "./undo";

const colleague = { name: "day-shift", via: "cli" };
const CONTRACT = `columns:
  id: { type: integer, unique: true }
  price: { type: decimal, not_in: [2500] }
  site: { type: string, in: [Oslo, Bergen] }`;
const MULTIPLY = [{ op: "multiply", column: "price", by: "0.01" }];
const SUGGESTIONS = [{ op: "suggestions" }];
const setSite = (value) => ({ edits: [{ op: "set", column: "site", value }] });

async function createRun(lines) {
  const site = openSite(CONTRACT);
  const { workspace } = site;
  const { run } = await site.check(["id,price,site", ...lines]);
  const selectRows = (rows, preconditions = {}) => ({ runs: [{ run, rows }], ...preconditions });
  return {
    site,
    workspace,
    run,
    selectRows,
    decideAsUser: (action, selection, fields = {}) =>
      decide(workspace, { action, selection, ...grounds, ...fields }, { actor }),
    decideAsColleague: (action, rows, fields = {}) =>
      decide(workspace, { action, selection: selectRows(rows), ...grounds, ...fields }, { actor: colleague }),
    undoAsColleague: ({ decision }) => undo(workspace, decision, grounds, { actor: colleague }),
    async selectAll(filter = {}) {
      const page = await pageOfRows(workspace, { run, state: "open", ...filter }, { offset: 0, limit: 50 });
      return { runs: [{ run }], filter, expect: page.total, as_of: page.as_of, checksum: page.checksum ?? undefined };
    },
  };
}

test("a second edit of a row that stays open is refused, with the first one's actor and values", async () => {
  const { workspace, selectRows, decideAsUser, decideAsColleague } = await createRun(["1,2500,?"]);
  const selection = selectRows([1], { as_of: ledgerHead(workspace) });
  const { decision } = await decideAsColleague("fix", [1], { edits: MULTIPLY });
  const error = await decideAsUser("fix", selection, { edits: MULTIPLY }).catch((thrown) => thrown);
  expect(error.message).toMatch(/day-shift edited row 1: price from "2500(.00)?" to "25.00"/);
  expect(error.details).toMatchObject({ changes: [{ decision, actor: "day-shift", row: 1 }] });
  await expect(decideAsUser("release", selection)).rejects.toThrow("day-shift edited row 1");
  expect(await decideAsUser("release", { ...selection, as_of: error.details.as_of })).toMatchObject({ count: 1 });
});

test("decisions on other rows, undone decisions and own decisions cause no refusal", async () => {
  const context = await createRun(["1,2500,?", "2,2500,Oslo", "3,1,?"]);
  const selection = await context.selectAll({ check: "site.in" });
  await context.decideAsColleague("reject", [2]);
  await context.undoAsColleague(await context.decideAsColleague("reject", [3]));
  const { decision } = await context.decideAsUser("fix", context.selectRows([1]), { edits: MULTIPLY });
  await expect(context.decideAsUser("reject", selection)).rejects.toThrow("night-shift edited row 1");
  expect(await context.decideAsUser("reject", { ...selection, own_decisions: [decision] })).toMatchObject({ count: 2 });
});

test("all matching is refused if a reopened row took the position of a closed one", async () => {
  const context = await createRun(["1,1,?", "2,1,?", "3,1,?"]);
  const rejection = await context.decideAsColleague("reject", [1]);
  const selection = await context.selectAll();
  await context.undoAsColleague(rejection);
  await context.decideAsColleague("reject", [2]);
  await expect(context.decideAsUser("release", selection)).rejects.toThrow(/reopened row 1.*rejected row 2/);
  expect(await context.site.states(context.run)).toEqual({ 1: "open", 2: "rejected", 3: "open" });
});

test("all matching is refused if a row entered it through a decision on its duplicate", async () => {
  const context = await createRun(["1,1,Oslo", "1,2,Oslo", "2,1,Oslo", "2,2,Oslo"]);
  await context.decideAsColleague("reject", [1]);
  const selection = await context.selectAll({ cause: "passes" });
  await context.decideAsColleague("release", [2]);
  await context.decideAsColleague("reject", [3]);
  await expect(context.decideAsUser("release", selection)).rejects.toThrow(/selected rows have changed.*day-shift/);
});

test("without expect, a row that left the selection is a difference", async () => {
  const { run, workspace, decideAsUser, decideAsColleague } = await createRun(["1,1,?", "2,1,?"]);
  const selection = { runs: [{ run }], check: "site.in", as_of: ledgerHead(workspace) };
  await decideAsColleague("reject", [1]);
  await expect(decideAsUser("release", selection)).rejects.toThrow("day-shift rejected row 1");
  await expect(decideAsUser("release", { ...selection, as_of: 9999 })).rejects.toThrow("as_of is 9999");
});

test("a keep is refused if a copy that it would reject was edited", async () => {
  const { workspace, selectRows, decideAsUser, decideAsColleague } = await createRun(["1,1,Oslo", "1,2500,Oslo"]);
  const selection = selectRows([1], { as_of: ledgerHead(workspace) });
  await decideAsColleague("fix", [2], { edits: MULTIPLY });
  await expect(decideAsUser("keep", selection, { check: "id.unique", keep: "selected" })).rejects.toThrow(
    "day-shift edited row 2",
  );
});

test.each(["as_of", "expect_changes", "expect_suggestions"])(
  "%s refuses changed suggestions, and only those",
  async (kind) => {
    const context = await createRun(["1,1,HQ", "2,1,HQ", "3,1,HQ", "4,1,?"]);
    const { workspace, run, selectRows, decideAsUser, decideAsColleague } = context;
    const firstFix = await decideAsColleague("fix", [1], setSite("Oslo"));
    const prepareFix = async (row) => {
      const preview = await previewFix(workspace, { selection: selectRows([row]), edits: SUGGESTIONS });
      const fields = {
        expect_changes: { expect_changes: preview.changes_checksum },
        expect_suggestions: { expect_suggestions: [{ run, row, column: "site", value: "Oslo" }] },
      }[kind];
      return () => decideAsUser("fix", selectRows([row], { as_of: preview.as_of }), { edits: SUGGESTIONS, ...fields });
    };
    const applyFix = await prepareFix(2);
    await decideAsColleague("fix", [4], setSite("Bergen"));
    await context.undoAsColleague(await applyFix());

    const applyStaleFix = await prepareFix(3);
    await context.undoAsColleague(firstFix);
    await decideAsColleague("fix", [1], setSite("Bergen"));
    await expect(applyStaleFix()).rejects.toThrow(
      /suggestions have changed.*day-shift edited row 1: site from "HQ" to "Bergen"/,
    );
  },
);

test("a fix without preconditions is compared with its actor's latest preview", async () => {
  const { workspace, selectRows, decideAsUser, decideAsColleague } = await createRun(["1,2500,?"]);
  const fix = { selection: selectRows([1]), edits: MULTIPLY };
  await previewFix(workspace, fix, actor);
  await decideAsColleague("fix", [1], fix);
  await expect(decideAsUser("fix", fix.selection, fix)).rejects.toThrow(/day-shift edited row 1.*new preview/);
  expect((await previewFix(workspace, fix, actor)).samples).toMatchObject([{ after: "0.25" }]);
  expect(await decideAsUser("fix", fix.selection, fix)).toMatchObject({ count: 1 });
});
