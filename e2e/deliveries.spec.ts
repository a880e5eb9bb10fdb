import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { KIOSKO, Lazaret } from "@/test/server";
import { expect, expectAccessible, test } from "./support/fixtures";
import { signIn } from "./support/sign-in";

test("deliveries appear as they are made, and their files can be downloaded", async ({ page, lazaret, folder }) => {
  const { run } = await lazaret.json("check", ...KIOSKO);
  await page.goto("/datasets/orders/deliveries");
  await expect(page.getByText("lazaret deliver orders --to")).toBeVisible();
  await expectAccessible(page);

  const { decision } = await lazaret.json("fix", run, "--row", "3", "--set", "unit_price=0.75", "--reason", "Asked");
  const first = await lazaret.json("deliver", "orders", "--to", join(folder, "out"));
  await lazaret.json("undo", decision, "--reason", "Wrong price");
  await lazaret.api("/datasets/orders/deliveries", { json: {} });
  await expect(page.getByText("Delivery 2 has not reached its caller")).toBeVisible();
  await expect(page.getByRole("link", { name: "Download 1 retraction of delivery 2" })).toBeVisible();
  await expectAccessible(page);

  const downloaded = async (click) => {
    const [download] = await Promise.all([page.waitForEvent("download"), click]);
    return readFileSync(await download.path());
  };
  const rows = await downloaded(page.getByRole("link", { name: "Download 7 rows of delivery 1" }).click());
  expect(rows.equals(readFileSync(first.file))).toBe(true);
  await page.getByRole("button", { name: "Files of delivery 1" }).click();
  const manifest = await downloaded(page.getByRole("menuitem", { name: /manifest/i }).click());
  expect(manifest.toString()).toBe(readFileSync(first.manifest, "utf8"));

  await lazaret.api("/datasets/orders/deliveries/2/receipt", { json: {} });
  await expect(page.getByRole("row")).toHaveCount(3);
  await expect(page.getByText("Not received")).toBeHidden({ timeout: 15_000 });
});

test("after a restore, deliveries are paused until an admin gives the last loaded number", async ({
  page,
  lazaret,
  folder,
}) => {
  const original = new Lazaret(join(folder, "original"));
  const backupPath = join(folder, "backup.tar");
  await original.json("check", ...KIOSKO);
  await original.json("deliver", "orders", "--to", join(folder, "before"));
  await original.json("backup", backupPath);
  await lazaret.stop();
  rmSync(lazaret.workspace, { recursive: true });
  await lazaret.json("restore", backupPath);
  await lazaret.start();

  const client = new Lazaret(join(folder, "unused"), { LAZARET_TOKEN: lazaret.token });
  const deliverArgs = ["deliver", "orders", "--to", join(folder, "after")];
  const remoteArgs = [...deliverArgs, "--server", lazaret.origin];
  const refusal = { status: 1, stderr: expect.stringContaining("paused since the restore") };
  expect(await lazaret.run(...deliverArgs)).toMatchObject(refusal);
  expect(await client.run(...remoteArgs)).toMatchObject(refusal);
  expect((await lazaret.fetch("/datasets/orders/deliveries", { json: {} })).status).toBe(409);

  await signIn(page.context(), lazaret, "night-shift");
  await page.goto("/datasets/orders/deliveries");
  await expect(page.getByText("Deliveries are paused after a restore")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Resume deliveries" }).click();
  await page.getByLabel("Last loaded delivery").fill("3");
  await page.getByRole("button", { name: "Resume", exact: true }).click();
  await expect(page.getByText("Delivery 4 will be a reset")).toBeVisible();
  expect(await client.json(...remoteArgs, "--last-loaded", "4")).toMatchObject({ delivery: 5, reset: true, count: 6 });
  await expect(page.getByRole("row", { name: /Delivery 5 Reset/ })).toBeVisible();
  await expect(page.getByText("will be a reset")).toBeHidden();
});
