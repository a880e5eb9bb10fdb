import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { BIN, ROOT } from "./server";
import { serving } from "./serving";
import { temporaryFolder } from "./temporary";

const MANUAL = readFileSync(join(ROOT, "docs/pipelines.md"), "utf8");
const getRecipe = (heading) => new RegExp(`### ${heading}\n.*?\`\`\`\\w+\n(.*?)\`\`\``, "s").exec(MANUAL)[1];
const hasTools = spawnSync("sh", ["-c", "jq --version && curl --version && bash --version"]).status === 0;

/** A dataset that owes two deliveries, as its columns changed, and whose next file is blocked. */
async function createPipeline() {
  const [lazaret, directory] = [await serving(), temporaryFolder()];
  const writeFile = (name, text) => writeFileSync(join(directory, name), text, { mode: 0o755 });
  writeFile("contract.yaml", "dataset: orders\ncolumns: { n: integer }");
  for (const text of ["n\n1\n", "n,note\n2,x\n"]) {
    writeFile("orders.csv", text);
    await lazaret.json("check", join(directory, "orders.csv"), "--contract", join(directory, "contract.yaml"));
  }
  writeFile("orders.csv", "other\n3\n");
  symlinkSync(process.execPath, join(directory, "node"));
  writeFile("lazaret", `#!/bin/sh\nexec node "${BIN}" "$@"\n`);
  writeFile("load-delivery", '#!/bin/sh\n[ ! -e fail-load ] && jq .delivery "$1" >> loaded\n');

  const replacements = [
    ["/usr/local/bin", directory],
    ["/var/lib/lazaret", lazaret.workspace],
    ["/srv/drop/", ""],
    ["data/orders", "orders"],
    ["_{{ ds }}", ""],
    ["/srv/incoming", "incoming"],
    ["https://lazaret.example.org", lazaret.origin],
    ["# Load them here.", 'test -s rows.parquet; echo "$number" >> loaded'],
  ];
  const defaultEnv = {
    PATH: `${directory}:${process.env.PATH}`,
    LAZARET_WORKSPACE: lazaret.workspace,
    LAZARET_URL: lazaret.origin,
    LAZARET_TOKEN: lazaret.token,
    RUN_ID: "scheduled__2026-08-14T00:00:00+00:00",
    GITHUB_RUN_ID: "4711",
  };
  const runScript = (command, script, env = defaultEnv) => {
    const localScript = replacements.reduce((text, [from, to]) => text.replaceAll(from, to), script);
    return spawnSync(command[0], [...command.slice(1), "-c", localScript], { cwd: directory, env }).status;
  };
  const readLoaded = () =>
    existsSync(join(directory, "loaded")) ? readFileSync(join(directory, "loaded"), "utf8") : "";
  /** Calls `runLoad` with a failing loader and then with a working one, and returns both exit statuses. */
  const failAndRetry = (runLoad) => {
    writeFile("fail-load", "");
    const failedStatus = runLoad();
    rmSync(join(directory, "fail-load"));
    return [failedStatus, runLoad()];
  };
  return { runScript, readLoaded, failAndRetry, writeFile };
}

test.runIf(hasTools)(
  "the cron recipe runs in cron's environment, loads every delivery and fails if blocked",
  async () => {
    const { runScript, readLoaded, failAndRetry, writeFile } = await createPipeline();
    const runCron = () => runScript(["/bin/sh"], getRecipe("cron"), { PATH: "/usr/bin:/bin" });
    expect([failAndRetry(runCron), readLoaded()]).toEqual([[1, 1], "1\n2\n"]);
    writeFile("orders.csv", "n\n3\n");
    expect([runCron(), readLoaded()]).toEqual([0, "1\n2\n3\n"]);
  },
);

test.runIf(hasTools)(
  "the Airflow recipe's check fails if blocked, and a retried load gets every delivery",
  async () => {
    const { runScript, readLoaded, failAndRetry } = await createPipeline();
    const [check, load] = Array.from(
      getRecipe("Airflow").matchAll(/bash_command=("""|")(.*?)\1,/gs),
      (match) => match[2],
    );
    expect(runScript(["bash"], check)).toBe(1);
    expect([failAndRetry(() => runScript(["bash"], load)), readLoaded()]).toEqual([[1, 0], "1\n2\n"]);
  },
);

test.runIf(hasTools)(
  "the GitHub Actions recipe's check fails if blocked, and a re-run loads every delivery",
  async () => {
    const { runScript, readLoaded, failAndRetry } = await createPipeline();
    const [check, load] = parse(getRecipe("GitHub Actions"));
    expect(runScript(["bash", "-e"], check.run)).toBe(1);
    expect([failAndRetry(() => runScript(["bash", "-e"], load.run)), readLoaded()]).toEqual([[1, 0], "1\n2\n"]);
  },
);

test.runIf(hasTools)("the curl recipe loads every delivery and fails if blocked", async () => {
  const { runScript, readLoaded, writeFile } = await createPipeline();
  expect([runScript(["sh"], getRecipe("curl")), readLoaded()]).toEqual([1, "1\n2\n"]);
  writeFile("orders.csv", "n\n3\n");
  expect([runScript(["sh"], getRecipe("curl")), readLoaded()]).toEqual([0, "1\n2\n3\n"]);
});
