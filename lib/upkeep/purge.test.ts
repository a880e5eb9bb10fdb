import { execFile, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import ExcelJS from "exceljs";
import { expect, onTestFinished, test, vi } from "vitest";
import { deliver } from "@/lib/delivery/deliver";
import { addChannel } from "@/lib/incident/alerts/channels";
import { sendWaiting } from "@/lib/incident/alerts/send";
import { checkFile } from "@/lib/run/check-file";
import { BIN, Lazaret, ROOT } from "@/test/server";
import { WEBHOOK_SECRET, webhookReceiver } from "@/test/services";
import { actor, grounds, openSite } from "@/test/site";
import { temporaryFolder } from "@/test/temporary";
import { removeUncommittedDirectories } from "./garbage";
import { purge } from "./purge";
import { verify } from "./verify";

const CONTRACT = "columns: { name: string, quantity: integer }";
const VALUE = "Marrowgate";

const findFilesContaining = (directory, text) =>
  readdirSync(directory, { recursive: true })
    .map((name) => join(directory, name))
    .filter((path) => statSync(path).isFile() && readFileSync(path).includes(text));

/** A CLI workspace in a temporary directory, and the arguments that check `lines` in it. */
function createCliWorkspace(lines) {
  const directory = temporaryFolder();
  const [file, contract] = [join(directory, "data.csv"), join(directory, "contract.yaml")];
  writeFileSync(file, `${lines.join("\n")}\n`);
  writeFileSync(contract, `dataset: d\n${CONTRACT}\n`);
  return { lazaret: new Lazaret(join(directory, "workspace")), checkArgs: ["check", file, "--contract", contract] };
}

/** Runs a command and kills it at the first rename of a file or directory into `subdirectory`, before its commit. */
async function killBeforeCommit(lazaret, subdirectory, args) {
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, "test/faults/die-after-rename.cjs"))}` };
  await new Lazaret(lazaret.workspace, { ...env, DIE_AFTER_RENAME_INTO: subdirectory }).run(...args);
  expect(findFilesContaining(join(lazaret.workspace, subdirectory), VALUE)).not.toEqual([]);
}

test("purge removes the copies left by a check and a delivery that were killed before their commit", async () => {
  const { lazaret, checkArgs } = createCliWorkspace(["name,quantity", `${VALUE},1`]);
  await killBeforeCommit(lazaret, "runs", checkArgs);
  const { run } = await lazaret.json(...checkArgs);
  await killBeforeCommit(lazaret, "deliveries", ["deliver", "d", "--to", temporaryFolder()]);
  for (const subdirectory of [".checking", "failed"]) {
    mkdirSync(join(lazaret.workspace, "inbox/d", subdirectory), { recursive: true });
    cpSync(checkArgs[1], join(lazaret.workspace, "inbox/d", subdirectory, "data.csv"));
  }

  await lazaret.json("purge", run, "--reason", "Erasure request");
  expect(findFilesContaining(lazaret.workspace, VALUE)).toEqual([]);
  expect(await lazaret.json("verify")).toMatchObject({ sound: true });
});

test("checks and deliveries commit whole while uncommitted directories are being removed", async () => {
  const site = openSite(CONTRACT);
  let isFinished = false;
  const removal = (async () => {
    while (!isFinished) {
      await removeUncommittedDirectories(site.workspace);
      await new Promise((resolve) => setTimeout(resolve, 3));
    }
  })();
  const rowCounts = [];
  try {
    for (const quantity of [1, 2, 3]) {
      await site.check(["name,quantity", `a,${quantity}`]);
      rowCounts.push((await deliver(site.workspace, { dataset: "d", actor }, async () => {})).delivery?.count);
    }
  } finally {
    isFinished = true;
    await removal;
  }
  expect(rowCounts).toEqual([1, 1, 1]);
  expect((await verify(site.workspace)).problems).toEqual([]);
});

test.each([
  ["no declared column", "csv", [VALUE, "7"]],
  ["one declared column by coincidence", "csv", [VALUE, "quantity"]],
  ["no declared column", "xlsx", [VALUE, "7"]],
])("a first row that matches %s in a headerless %s file is erased by a purge", async (_, format, firstRow) => {
  vi.stubEnv("LAZARET_PUBLIC_URL", "https://lazaret.example.org");
  onTestFinished(() => void vi.unstubAllEnvs());
  const site = openSite(`extra_columns: warn\n${CONTRACT}`);
  const receiver = await webhookReceiver();
  onTestFinished(receiver.close);
  addChannel(site.workspace, { kind: "webhook", target: receiver.url, secret: WEBHOOK_SECRET }, actor);
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet("Data").addRows([firstRow, ["Oskerby", "8"]]);
  const file = { path: join(site.folder, `data.${format}`), name: `data.${format}` };
  await workbook[format].writeFile(file.path);

  const report = await checkFile(site.workspace, { file, contract: await site.source(), actor });
  expect(report).toMatchObject({ status: "blocked", unchecked_columns: expect.arrayContaining(["column_1"]) });
  expect(report.notices.join()).toContain("may be a row of data");
  expect(await sendWaiting(site.workspace)).toBeGreaterThan(0);
  expect(JSON.stringify([report, receiver.taken])).not.toContain(VALUE);
  await purge(site.workspace, report.run, grounds, actor);
  expect(findFilesContaining(site.workspace.dir, VALUE)).toEqual([]);
});

test("a header that matches most declared columns keeps the names of its other columns", async () => {
  const site = openSite("columns: { a: string, b: string, c: string }");
  expect((await site.check(["a,b,renamed", "1,2,3"])).unchecked_columns).toEqual(["renamed"]);
});

const canMountTmpfs = spawnSync("unshare", ["-rm", "true"]).status === 0;

test.runIf(canMountTmpfs).each(["delivered", "undelivered"])(
  "purge erases a run with %s rows on a full disk",
  async (state) => {
    const rows = Array.from({ length: 20_000 }, (_, index) => `${VALUE}${randomBytes(16).toString("hex")},${index}`);
    const { lazaret, checkArgs } = createCliWorkspace(["name,quantity", ...rows]);
    const { run } = await lazaret.json(...checkArgs);
    await lazaret.json("deliver", "d", "--to", temporaryFolder());
    writeFileSync(checkArgs[1], "name,quantity\nPellamy,1\n");
    const { run: laterRun } = await lazaret.json(...checkArgs);
    const [purgedRun, erasedValue] = state === "delivered" ? [run, VALUE] : [laterRun, "Pellamy"];
    const resultDirectory = join(temporaryFolder(), "workspace");

    // The tmpfs exists only in this shell's mount namespace.
    const script = `set -e
      mount -t tmpfs -o size=24m tmpfs "$MOUNT"
      cp -a "$SOURCE" "$MOUNT/workspace"
      cat /dev/zero > "$MOUNT/filler" || true
      "$NODE" "$BIN" purge "$RUN" --reason "Erasure request" --workspace "$MOUNT/workspace"
      cp -a "$MOUNT/workspace" "$RESULT"`;
    const paths = { MOUNT: temporaryFolder(), SOURCE: lazaret.workspace, RESULT: resultDirectory };
    const { stderr } = await promisify(execFile)("unshare", ["-rm", "sh", "-c", script], {
      env: { ...process.env, ...paths, NODE: process.execPath, BIN, RUN: purgedRun, LC_ALL: "C" },
    });
    expect(stderr).toContain("No space left on device");
    expect(findFilesContaining(resultDirectory, erasedValue)).toEqual([]);
    expect(await new Lazaret(resultDirectory).json("verify")).toMatchObject({ sound: true });
  },
);
