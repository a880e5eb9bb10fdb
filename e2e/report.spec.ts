import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { KIOSKO } from "@/test/server";
import { expect, expectAccessible, test } from "./support/fixtures";

async function check(lazaret, folder: string, contract: string, name: string, rows: string) {
  await writeFile(join(folder, "contract.yaml"), contract);
  await writeFile(join(folder, name), rows);
  return lazaret.json("check", join(folder, name), "--contract", join(folder, "contract.yaml"));
}

test("the report leads with its sentence, links each number to its rows, and follows a colleague", async ({
  page,
  lazaret,
}) => {
  const { run } = await lazaret.json("check", ...KIOSKO);
  await page.goto(`/runs/${run}`);
  await expect(page.getByRole("heading", { level: 1 })).toContainText(/^6 of 12 rows quarantined\. .* hours old/);
  const review = `/runs/${run}/review`;
  await expect(page.getByRole("link", { name: "2 high uniqueness failures" })).toHaveAttribute(
    "href",
    `${review}?state=all&dimension=uniqueness&severity=high`,
  );
  await expect(page.getByRole("link", { name: "6 clean rows" })).toHaveAttribute("href", `${review}?state=clean`);

  const rowChecks = page.getByRole("region", { name: "Row checks" });
  await expect(page.getByRole("region", { name: "File checks" })).toContainText("order_ts.fresh_within");
  await expect(rowChecks).not.toContainText("fresh_within");
  const duplicates = rowChecks.getByRole("listitem").filter({ hasText: "order_id.unique" });
  await expect(duplicates.getByRole("link", { name: "2 rows" })).toHaveAttribute(
    "href",
    `${review}?state=all&check=order_id.unique`,
  );
  await expect(duplicates.getByRole("list", { name: "Commonest values" })).toHaveText("ORD-9502×2");
  await rowChecks
    .getByRole("listitem")
    .filter({ hasText: "unit_price.baseline" })
    .getByRole("link", { name: "1 not judged" })
    .click();
  await expect(page.getByRole("button", { name: "Remove the filter Not judged by unit_price.baseline" })).toBeVisible();
  await expect(page.getByRole("grid").getByRole("rowheader")).toHaveText([/8$/]);
  await page.goBack();
  await page.getByRole("button", { name: "SQL of quantity.gt" }).click();
  await expect(rowChecks.locator("pre")).toContainText('"quantity"');
  await expectAccessible(page);

  await lazaret.json("reject", run, "--check", "order_id.unique", "--reason", "Sent twice");
  await expect(page.getByRole("link", { name: "2 rejected rows" })).toBeVisible();
  await expect(page.getByRole("link", { name: "Review 4 open rows" })).toBeVisible();

  await page.getByRole("button", { name: "Export" }).click();
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "rejected rows as CSV" }).click();
  expect((await text(await (await downloading).createReadStream())).match(/^.*ORD-9502/gm)).toHaveLength(2);

  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("what did not run is not shown as passed, and a second failure is recurring", async ({
  page,
  lazaret,
  folder,
}) => {
  const contract =
    "dataset: meters\ncolumns:\n  kwh: { type: number, outlier: 6 }\n  site: { type: string, in: [north] }\n";
  await check(lazaret, folder, contract, "monday.csv", "kwh,site,note\n1,north,a\n1,south,b\n");
  const { run } = await check(lazaret, folder, contract, "tuesday.csv", "kwh,site,note\n1,north,a\n1,<b>east</b> ,b\n");
  await page.goto(`/runs/${run}`);
  const lines = page.getByRole("region", { name: "Row checks" }).getByRole("listitem");
  await expect(lines.filter({ hasText: "kwh.outlier" })).toContainText("Not run");
  await expect(page.getByRole("row", { name: /^accuracy/ })).toContainText("not run");
  await expect(lines.filter({ hasText: "site.in" })).toContainText("Recurring");
  await expect(lines.filter({ hasText: "site.in" })).toContainText("<b>east</b>·");
  await expect(page.getByRole("region", { name: "Unchecked columns" })).toContainText("note");
});

test("a blocked run is unblocked, and rechecked once the contract has changed", async ({ page, lazaret, folder }) => {
  const contract = (most: number) =>
    `dataset: meters\ncolumns:\n  kwh: number\nchecks:\n  - { column: kwh, max: ${most}, on_fail: block }\n`;
  const { run } = await check(lazaret, folder, contract(5), "monday.csv", "kwh\n1\n7\n12\n");
  await page.goto("/");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("1 dataset is blocked.");
  await page
    .getByRole("list", { name: "Datasets" })
    .getByRole("link", { name: /monday\.csv/ })
    .click();
  await expect(page.getByText("Blocked by the check “kwh.max”")).toBeVisible();
  await page.getByRole("button", { name: "Unblock" }).click();
  await page.getByLabel("Reason").fill("A new furnace");
  await page.keyboard.press("Enter");
  await expect(page.getByText("This run was blocked, and then unblocked.")).toBeVisible();

  await lazaret.api("/datasets/meters/contract", { method: "PUT", json: { text: contract(10), based_on: 1 } });
  await page.getByRole("button", { name: "Recheck" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Recheck" }).click();
  await expect(page.getByText("1 row passes now")).toBeVisible();
  expect(await lazaret.json("log", run)).toMatchObject([
    { action: "unblock", actor: "night-shift", reason: "A new furnace" },
    { action: "recheck", count: 1 },
  ]);
});

test("a count and a bad value each open exactly their rows, and Back finds Home up to date", async ({
  page,
  lazaret,
  folder,
}) => {
  const contract =
    "dataset: meters\ncolumns:\n  site: { type: string, in: [north] }\n  id: { type: string, required: true }\n";
  const { run } = await check(
    lazaret,
    folder,
    contract,
    "monday.csv",
    "site,id\nnorth,m1\nsouth,m2\nsouth,m3\nwest,m4\nnorth,\n",
  );
  await lazaret.json("reject", run, "--row", "3", "--reason", "Not ours");
  await page.goto("/");
  await page
    .getByRole("list", { name: "Datasets" })
    .getByRole("link", { name: /monday\.csv/ })
    .click();
  // Home has a link to three rows too.
  await page.waitForURL(`/runs/${run}`);
  const meters = page.getByRole("grid").getByText(/^m\d$/);
  await page.getByRole("link", { name: "3 rows", exact: true }).click();
  await expect(meters).toHaveText(["m2", "m3", "m4"]);
  await page.goBack();
  await page.getByRole("link", { name: "south ×2" }).click();
  await expect(meters).toHaveText(["m2", "m3"]);

  await page.goBack();
  await lazaret.json("reject", run, "--row", "2", "--reason", "Not ours");
  await expect(page.getByRole("link", { name: "Review 2 open rows" })).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("2 rows are waiting for a decision.");
});

test("a purged run keeps its counts, shows no value and leaves the backlog", async ({ page, lazaret }) => {
  const { run } = await lazaret.json("check", ...KIOSKO);
  await page.goto(`/runs/${run}`);
  await page.getByRole("button", { name: "Purge" }).click();
  await page.getByLabel("Reason").fill("Asked for by the customer");
  await page.keyboard.press("Enter");
  await expect(page.getByText("This run has been purged")).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("6 of 12 rows quarantined.");
  expect(await (await page.reload()).text()).not.toContain("ORD-9502");
  await page.getByRole("link", { name: "Home" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("No rows are waiting.");
});
