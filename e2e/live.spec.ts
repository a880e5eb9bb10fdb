import { KIOSKO } from "@/test/server";
import { expect, test } from "./support/fixtures";

test("an open page says when the server is down, and catches up with what was decided meanwhile", async ({
  page,
  lazaret,
}) => {
  const { run } = await lazaret.json("check", ...KIOSKO);
  const listening = page.waitForResponse(/\/api\/v1\/events/);
  await page.goto(`/runs/${run}`);
  await listening;

  await lazaret.stop();
  await lazaret.json("reject", run, "--check", "order_id.unique", "--reason", "Sent twice");
  const note = page.getByRole("complementary", { name: "Connection" });
  await expect(note).toContainText("The server cannot be reached.");
  await lazaret.start();
  await expect(page.getByRole("link", { name: "2 rejected rows" })).toBeVisible();
  await expect(note).toBeEmpty();

  await lazaret.stop();
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Log" }).click();
  await expect(note).toContainText("The server cannot be reached.");
  await lazaret.start();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Log");
});
