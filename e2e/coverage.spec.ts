import { KIOSKO } from "@/test/server";
import { expect, expectAccessible, test } from "./support/fixtures";

const sheetsOf = (pdf: Buffer) => pdf.toString("latin1").match(/\/Type\s*\/Page\b/g)?.length;

test("coverage leads from a failing cell to its rows, and from a gap to the check that closes it", async ({
  page,
  lazaret,
}) => {
  await page.goto("/coverage");
  await expect(page.getByText("Nothing is checked yet")).toBeVisible();
  const { run } = await lazaret.json("check", ...KIOSKO.slice(0, 3));
  await lazaret.json("release", run, "--row", "9", "--reason", "A real price");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("6 of 6 dimensions across 1 dataset are checked.");
  await expect(page.getByRole("list", { name: "Mostly waived" })).toContainText(/unit_price.baseline.*1 of 1 failure/);
  await expect(page.getByText("6 of 12 rows came clean")).toBeVisible();
  await expect(page.getByRole("img", { name: "Backlog by day" }).locator("svg")).toBeVisible();
  await page.getByText("Pass rate as a table").click();
  await page.getByRole("link", { name: "50%, 6 of 12 rows" }).click();
  await expect(page.getByRole("region", { name: /^Runs of/ })).toContainText("orders_2026-08-14.csv");
  await expectAccessible(page);

  await page.getByRole("rowheader").getByRole("link", { name: "orders" }).click();
  const cellsOf = (column: string) => page.getByRole("row", { name: new RegExp(`^${column} `) }).getByRole("cell");
  await expect(cellsOf("store_id")).toHaveText(Array(6).fill(/Unchecked/));
  await expect(cellsOf("order_ts").nth(2)).toContainText("Type only");
  await page.getByRole("link", { name: /^\d failing$/ }).click();
  await expect(cellsOf("store_id")).toHaveCount(0);
  await expect(page.locator("td[data-state]:not([data-state=failing])")).toHaveCount(0);
  await expectAccessible(page);
  await cellsOf("order_id").nth(1).getByRole("link").click();
  await expect(page.getByRole("grid").getByRole("row", { name: /ORD-9502/ })).toHaveCount(2);

  await page.goto("/datasets/orders/coverage");
  await cellsOf("store_id")
    .getByRole("link", { name: /Add required/ })
    .click();
  await expect(page.getByText("The check was added at the end.")).toBeVisible();
  await expect(page.getByRole("textbox").first()).toContainText('column: "store_id"');
});

test("the demo shows Kiosko at once, and fills in its month even if it is killed meanwhile", async ({
  page,
  lazaret,
}) => {
  test.setTimeout(240_000);
  await lazaret.stop();
  await lazaret.start("--demo", "--workspace", lazaret.workspace);
  const { items } = await lazaret.api("/runs?dataset=orders");
  expect(items).toMatchObject([{ counts: { total: 12, clean: 6, open: 6 } }]);
  const runs = async () => (await lazaret.api("/runs?limit=200")).items.length;
  await expect.poll(runs, { timeout: 60_000, intervals: [1000] }).toBeGreaterThan(10);
  await lazaret.restart("SIGKILL");
  await expect.poll(runs, { timeout: 180_000, intervals: [3000] }).toBe(93);

  await expect(async () => {
    await page.goto("/coverage");
    await expect(page.getByLabel("Example data")).not.toContainText("being generated", { timeout: 100 });
  }).toPass();
  await expect(page.getByRole("list", { name: "Mostly waived" })).toContainText("on_hand.max");
  await expect(page.locator(".recharts-surface")).toHaveCount(3);
  await expectAccessible(page);
  for (const format of ["A4", "Letter"]) expect(sheetsOf(await page.pdf({ format }))).toBe(1);
  await page.getByRole("link", { name: "Start with Kiosko's file" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("6 of 12 rows quarantined");
  expect((await lazaret.run("verify")).status).toBe(0);
  const { trends } = await lazaret.api("/coverage?days=90");
  expect(trends.resolution.resolved).toBe(43);
});
