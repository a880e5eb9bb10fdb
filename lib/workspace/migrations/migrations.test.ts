import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { extractFixture } from "@/test/saved-workspace";
import { temporaryWorkspace } from "@/test/temporary";
import { Workspace } from "../workspace";
import { FORMAT, migrate } from ".";
import { FORMAT_1_SQL } from "./format-1";

const step = (sql) => (sqlite) => sqlite.exec(sql);

test("only the steps that a workspace lacks are run, and all of them or none", () => {
  const sqlite = new Sqlite(":memory:");
  const steps = [step("CREATE TABLE t (a)"), step("INSERT INTO t VALUES (1)")];
  const state = () => [
    sqlite.pragma("user_version", { simple: true }),
    sqlite.prepare("SELECT a FROM t").pluck().all(),
  ];
  migrate(sqlite, steps.slice(0, 1));
  expect(() => migrate(sqlite, [...steps, step("not sql")])).toThrow();
  expect(state()).toEqual([1, []]);
  migrate(sqlite, steps);
  migrate(sqlite, steps);
  expect(state()).toEqual([2, [1]]);
});

test("a newer workspace is refused untouched", () => {
  const workspace = temporaryWorkspace();
  workspace.sqlite.pragma(`user_version = ${FORMAT + 1}`);
  workspace.close();
  const before = readFileSync(workspace.path("ledger.sqlite"));
  expect(() => Workspace.open(workspace.dir)).toThrow(/Upgrade Lazaret/);
  expect(readFileSync(workspace.path("ledger.sqlite")).equals(before)).toBe(true);
});

test("migration 1 yields the schema of the format 1 fixture", () => {
  const listSchema = (sqlite) =>
    sqlite
      .prepare("SELECT name, sql FROM sqlite_schema ORDER BY name")
      .all()
      .map(({ name, sql }) => [name, sql?.replace(/\s+/g, " ")]);
  const fixture = new Sqlite(join(extractFixture("format-1.tar.gz"), "ledger.sqlite"));
  expect(listSchema(new Sqlite(":memory:").exec(FORMAT_1_SQL))).toEqual(listSchema(fixture));
  fixture.close();
});
