import { expect, test } from "vitest";
import { getContract } from "@/lib/contract/version";
import { actor, openSite } from "@/test/site";
import trial from "./jobs/trial";

test("a trial on a table's run does not judge its rows against themselves", async () => {
  const site = openSite("columns: {id: string}\nchecks: [{column: id, unique: true, across: runs}]");
  const { run } = await site.check(["id", "a", "b"], { source: "orders in postgres://db.example.org:5432/shop" });
  const text = getContract(site.workspace, "d").text.replace("{id: string}", "{id: {type: string, required: true}}");
  const context = { workspace: site.workspace, memoryLimit: "500MB", progress() {} };
  expect((await trial({ run, edit: { text }, actor }, context)).counts).toMatchObject({ clean: 2, open: 0 });
});
