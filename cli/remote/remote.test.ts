import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { example, KIOSKO, Lazaret } from "@/test/server";
import { serving } from "@/test/serving";
import { temporaryFolder } from "@/test/temporary";

const ORDERS = example("kiosko/orders_2026-08-14.csv");
const AT = KIOSKO.slice(-2);

/** The same command against a server and against a workspace here. */
async function bothWays() {
  const server = await serving();
  const folder = temporaryFolder();
  const client = new Lazaret(join(folder, "never-made"), { LAZARET_TOKEN: server.token });
  const local = new Lazaret(temporaryFolder());
  const remotely = (...args) => client.run(...args, "--server", server.origin);
  const withoutIds = (outcome) => JSON.parse(JSON.stringify(outcome).replace(/\br-\w{12}/g, "RUN"));
  return {
    server,
    folder,
    local,
    remotely,
    file(name, text) {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    },
    async expectSame(status, ...args) {
      const [there, here] = await Promise.all([remotely(...args), local.run(...args)]);
      const stderr = here.stderr.replace(/ The workspace \S+ has no datasets\..*/, "");
      expect(withoutIds(there)).toEqual(withoutIds({ ...here, stderr }));
      expect(there.status).toBe(status);
      expect(existsSync(client.workspace)).toBe(false);
    },
  };
}

test("check and report print and exit as they do locally", async () => {
  const { expectSame, file, server, remotely } = await bothWays();
  const header = `${readFileSync(ORDERS, "utf8").split("\n")[0]}\n`;
  await expectSame(0, "check", ...KIOSKO, "--dry-run");
  await expectSame(2, "check", ORDERS, "--dataset", "orders");
  await expectSame(0, "check", ...KIOSKO, "--json");
  await expectSame(1, "check", ORDERS, "--dataset", "orders", "--strict");
  await expectSame(1, "check", file("none.csv", header), "--dataset", "orders", ...AT);
  await expectSame(2, "check", "missing.csv", "--dataset", "orders");
  await expectSame(
    2,
    "check",
    ORDERS,
    "--contract",
    file("typo.yaml", "dataset: d\ncolumns:\n  a: { type: string, requird: true }\n"),
  );
  await expectSame(2, "report", "no/such run");

  const [{ run }] = await server.json("runs");
  expect(await remotely("report", run)).toEqual(await server.run("report", run));
});

test("--out fetches the run's files, and no clean rows of a blocked run", async () => {
  const { remotely, server, folder, file } = await bothWays();
  const out = join(folder, "out");
  const { run } = JSON.parse((await remotely("check", ...KIOSKO, "--out", out, "--json")).stdout);
  expect(readdirSync(out)).toEqual(["clean.parquet", "failures.parquet", "quarantined.parquet"]);
  expect(readFileSync(join(out, "clean.parquet"))).toEqual(
    readFileSync(join(server.workspace, "runs", run, "clean.parquet")),
  );

  const blocked = await remotely(
    "check",
    file("other.csv", "order_id\nORD-1\n"),
    "--dataset",
    "orders",
    "--out",
    out,
    "--json",
  );
  expect(blocked.status).toBe(1);
  expect(readdirSync(out)).not.toContain("clean.parquet");
  expect((await server.fetch(`/runs/${JSON.parse(blocked.stdout).run}/files/clean.parquet`)).status).toBe(409);
});

test("deliver hands each row over once, and a delivery that could not be written comes again", async () => {
  const { remotely, server, folder, file } = await bothWays();
  const { run } = await server.json("check", ...KIOSKO);
  const to = join(folder, "to");
  const deliver = async (...more) =>
    JSON.parse((await remotely("deliver", "orders", "--to", to, "--json", ...more)).stdout);

  expect(await remotely("deliver", "orders", "--to", file("not-a-folder", ""))).toMatchObject({
    status: 2,
    stdout: "",
  });
  const first = await deliver("--id", "monday");
  expect(first).toMatchObject({ delivery: 1, count: 6, retracted: 0 });
  expect(await deliver()).toMatchObject({ delivery: null, file: null });
  await server.json("release", run, "--row", "8", "--reason", "A new product");
  expect(await deliver("--id", "monday")).toMatchObject({ delivery: 1, file: first.file });
  expect(await deliver()).toMatchObject({ delivery: 2, count: 1 });

  const [again] = await server.json("deliveries", "orders", "--to", join(folder, "again"));
  expect(readFileSync(first.file)).toEqual(readFileSync(again.file));
});

test("a refusal halfway through an upload, a wrong token and a stopped server are each a sentence", async () => {
  const { remotely, server, file, folder } = await bothWays();
  const failure = (cause) => ({ status: 2, stdout: "", stderr: expect.stringMatching(cause) });
  const large = file("large.csv", "a,b\n".repeat(10_000_000));
  expect(await remotely("check", large, "--dataset", "nope")).toEqual(failure(/no dataset "nope"/));
  const stranger = new Lazaret(folder, { LAZARET_TOKEN: "wrong" });
  expect(await stranger.run("check", large, "--dataset", "d", "--server", server.origin)).toEqual(
    failure(/does not accept the token/),
  );
  await server.stop();
  expect(await remotely("report", "r")).toEqual(failure(/connection to .* failed/));
});
