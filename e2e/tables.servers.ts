import { z } from "zod";
import { KIOSKO } from "@/test/server";
import {
  endlessView,
  inPostgres,
  KIOSKO_ORDERS,
  lakeTable,
  newName,
  trino,
  workersCopying,
} from "@/test/servers/databases";
import { expect, expectAccessible, test } from "./support/fixtures";
import { ReviewPage } from "./support/review";

const SLOW = { timeout: 240_000 };

test.beforeEach(async ({ lazaret, page }) => {
  await lazaret.json("contract", "push", KIOSKO[2]);
  await page.goto("/settings/sources");
});

async function addSource(page, connection: string, table: string) {
  await page.getByRole("button", { name: "Add a source" }).click();
  await page.getByRole("combobox", { name: "Connection" }).selectOption(connection);
  await page.getByLabel("Table", { exact: true }).fill(table);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add", exact: true }).click();
  const line = page.getByRole("listitem", { name: table });
  await line.getByRole("button", { name: "Check now" }).click();
  return line;
}

/** From the source's line to its run, which ends with 6 clean, 1 fixed and 1 released. */
async function triage(page, line) {
  await line.getByRole("link", { name: "6 of 12 rows quarantined" }).click(SLOW);
  await page.waitForURL("**/runs/*");
  await expect(page.getByText("The rows are those of")).toBeAttached();
  const review = await new ReviewPage(page).open(`${page.url()}/review`);
  await review.open(`${page.url().split("?")[0]}?check=unit_price.baseline`);
  await expect(review.panel).toContainText("49.0x away");
  await review.press("2");
  await review.type("1.25");
  await expect(review.prompt).toContainText("Passes every check");
  await review.confirm();
  await expect(review.balance).toContainText("1 fixed");
  await review.open(`${page.url().split("?")[0]}?check=product_id.references&state=all`);
  await review.press("1", "2");
  await review.confirm();
  await expect(review.balance).toContainText("1 released");
}

test("Kiosko from Postgres is checked, triaged and delivered, and then checked on its schedule", async ({
  page,
  lazaret,
  folder,
}) => {
  const table = `public.${newName()}`;
  await inPostgres(`CREATE TABLE ${table} AS ${KIOSKO_ORDERS}`);
  await triage(page, await addSource(page, "postgres", table));
  await expect.poll(async () => (await lazaret.json("runs"))[0].counts.open).toBe(4);
  expect(await lazaret.json("deliver", "orders", "--to", folder)).toMatchObject({ count: 8 });

  await inPostgres(`DELETE FROM ${table} WHERE order_id = 'ORD-9501'`);
  const [{ source }] = (await lazaret.api("/sources")).items;
  const schedule = { minutes: 1, from: new Date(Date.now() + 3000).toISOString() };
  await lazaret.api(`/sources/${source}`, {
    method: "PUT",
    json: { connection: "postgres", table, dataset: "orders", schedule },
  });
  await page.goto("/settings/sources");
  await expect(page.getByRole("link", { name: "6 of 11 rows" })).toBeVisible(SLOW);
  await expectAccessible(page);
  expect(await lazaret.json("deliver", "orders", "--to", folder)).toMatchObject({ count: 0, retracted: 1 });
});

test("Kiosko from Trino is checked, triaged and delivered to a table, and a check can be cancelled", async ({
  page,
  lazaret,
}) => {
  await triage(page, await addSource(page, "trino", await lakeTable(KIOSKO_ORDERS)));
  await expect.poll(async () => (await lazaret.json("runs"))[0].counts.open).toBe(4);
  const target = `lake.tests.${newName()}`;
  expect(await lazaret.json("deliver", "orders", "--table", target)).toMatchObject({
    count: 8,
    tables: { rows: target },
  });
  expect(await trino().all(`SELECT count(*) AS n FROM ${target}`, z.any())).toEqual([{ n: 8 }]);
  await page.goto("/datasets/orders/deliveries");
  await expect(page.getByRole("table", { name: "Deliveries" })).toContainText(target);

  const view = await endlessView();
  await page.goto("/settings/sources");
  const line = await addSource(page, "trino", view);
  await expect.poll(() => workersCopying(view), SLOW).not.toEqual([]);
  await line.getByRole("button", { name: "Cancel" }).click();
  await expect(line).toContainText("It was cancelled", SLOW);
  await expect.poll(() => workersCopying(view), SLOW).toEqual([]);
  expect(await lazaret.json("runs")).toHaveLength(1);
});
