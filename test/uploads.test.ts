import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { KIOSKO, Lazaret } from "./server";
import { addMember, setUpAccounts } from "./team";

test("a kept file serves its sender alone, until it becomes a run", async () => {
  const lazaret = await new Lazaret(mkdtempSync(join(tmpdir(), "lazaret-test-"))).start();
  onTestFinished(async () => {
    await lazaret.stop();
    rmSync(lazaret.workspace, { recursive: true });
  });
  await lazaret.json("contract", "push", KIOSKO[2]);
  await setUpAccounts(lazaret);
  const other = await addMember(lazaret, "day-shift", "reviewer");
  const post = { method: "POST" };
  const { upload } = await lazaret.api("/uploads", { ...post, body: readFileSync(KIOSKO[0]) });
  const check = `/datasets/orders/runs?file=orders.csv&upload=${upload}`;

  expect(await other.status(`/api/v1${check}`, post)).toBe(409);
  await other.json(`/api/v1/uploads/${upload}`, { method: "DELETE" });
  expect(await lazaret.api(`/drafts?file=orders.csv&upload=${upload}`, post)).toMatchObject({ total: 12 });
  expect(await lazaret.api(`${check}&dry_run=true`, post)).toMatchObject({ counts: { open: 6 } });
  expect(await lazaret.api(check, post)).toMatchObject({ counts: { open: 6 }, repeat: false });

  expect((await lazaret.fetch(check, post)).status).toBe(409);
  const left = () => readdirSync(join(lazaret.workspace, "scratch"), { recursive: true }).join();
  await expect.poll(left).not.toContain("upload");
});
