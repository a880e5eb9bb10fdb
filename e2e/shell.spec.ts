import { rm } from "node:fs/promises";
import { join } from "node:path";
import { KIOSKO } from "@/test/server";
import { expect, expectAccessible, test } from "./support/fixtures";

test("the chosen theme comes with the page, so nothing flashes", async ({ page }) => {
  await page.goto("/");
  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await page.getByRole("button", { name: "Theme" }).click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await expect.poll(ground).not.toBe(light);
  expect(await (await page.reload()).text()).toContain('data-theme="dark"');
  await expectAccessible(page);
  await page.emulateMedia({ media: "print" });
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("light");
});

test("an unknown run or dataset gets a page that says so", async ({ page, allowedErrors }) => {
  allowedErrors.push(/status of 404/);
  for (const path of ["/runs/r-none", "/datasets/none/contract"]) {
    await page.goto(path);
    await expect(page.getByText("Nothing is at this address")).toBeVisible();
  }
});

test.describe(() => {
  test.use({ person: null });

  test("the name to log is asked for once", async ({ page, lazaret }) => {
    await page.goto(lazaret.link);
    await page.getByLabel("Your name").fill("day-shift");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toBeHidden();
    await page.reload();
    await expect(page.getByRole("button", { name: "Choose a file" })).toBeVisible();
    await expect(page.getByRole("dialog")).toBeHidden();
    expect(await page.evaluate(async () => (await fetch("/api/v1/me")).json())).toMatchObject({ name: "day-shift" });
  });
});

test("on a phone the current tab is in view", async ({ page, lazaret }) => {
  await lazaret.json("check", ...KIOSKO);
  await page.goto("/datasets/orders/rules");
  await page.setViewportSize({ width: 390, height: 844 });
  await expect(page.getByRole("link", { name: "Rules" })).toBeInViewport({ ratio: 1 });
});

test("a page that fails on the server keeps its tabs, and names the line in the log", async ({
  page,
  lazaret,
  allowedErrors,
}) => {
  allowedErrors.push(/status of 500/, /React error #441/);
  const { run } = await lazaret.json("check", ...KIOSKO);
  await rm(join(lazaret.workspace, "runs", run), { recursive: true });
  await page.goto(`/runs/${run}`);
  const digest = /under (\d+)/.exec(await page.getByText("Its log has the details").innerText())?.[1];
  await expect.poll(() => lazaret.log).toContain(digest);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Runbook" }).click();
  await expect(page.getByRole("button", { name: "Acknowledge" })).toBeVisible();
});
