import { generateOrders } from "@/bench/generate";
import { KIOSKO } from "@/test/server";
import { expect, expectAccessible, test } from "./support/fixtures";
import { checkText, hold, ReviewPage } from "./support/review";
import { signIn } from "./support/sign-in";

test.describe("on the Kiosko orders", () => {
  let run: string;
  let review: ReviewPage;
  test.beforeEach(async ({ page, lazaret }) => {
    ({ run } = await lazaret.json("check", ...KIOSKO));
    review = await new ReviewPage(page).open(`/runs/${run}/review`);
  });

  test("the keys move, decide and undo", async ({ page, lazaret }) => {
    await expect(review.numbers).toHaveText(["2", "3", "7", "8", "9", "10"]);
    await expect(review.panel.getByRole("table", { name: "Copies" })).toContainText("Row 10");
    await expectAccessible(page);

    await review.press("j", "j", "j", "j");
    await expect(review.panel).toContainText("49.0x away");
    await review.press("2");
    await review.type("abc");
    await expect(review.prompt).toContainText("Would be refused");
    await review.press("ControlOrMeta+a");
    await review.type("1.25");
    await expect(review.prompt).toContainText("Passes every check");
    await expectAccessible(page);
    await review.press("Enter");
    await expect(review.cursor).toHaveText("10");

    await review.press("k", "1", "2");
    await review.prompt.getByLabel("Runbook step").selectOption("Verify");
    await expectAccessible(page);
    await review.press("Enter", "g", "4");
    await review.confirm();
    await review.press("3");
    await review.type("3 calls, no answer");
    await review.press("Enter");
    await expect(review.numbers).toHaveText(["7"]);
    await review.press("z");
    await expect(review.numbers).toHaveText(["3", "7"]);
    await expect(review.cursor).toHaveText("3");
    await expect(review.panel).toContainText("undone by night-shift");

    expect({ decisions: await lazaret.json("log", run) }).toMatchObject({
      decisions: [
        { action: "fix", rows: [9], changes: [{ before: "60.00", after: "1.25" }] },
        { action: "release", rows: [8], reason: "Confirmed by the sender", step: "Verify" },
        { action: "keep", rows: [2, 10] },
        { action: "reject", rows: [3], reason: "3 calls, no answer" },
        { action: "undo", rows: [3] },
      ],
    });
    await review.balance.getByRole("button", { name: "1 fixed" }).click();
    await expect(review.grid.locator("[data-column=unit_price]")).toHaveText(["60.001.25"]);
  });

  test("keys faster than the server each decide the row that was under the cursor", async ({ page, lazaret }) => {
    const answer = await hold(page, "**/api/v1/decisions");
    await review.press("j", "3", "Enter", "j", "1", "Enter", "3", "Enter", "3", "Enter", "z");
    await expect(review.numbers).toHaveText(["2", "7"]);
    await expect(review.panel.getByRole("heading", { level: 2 })).toContainText("Row 10");
    await expect(review.balance).toContainText("2 open");
    answer();

    await expect(review.numbers).toHaveText(["2", "7", "10"]);
    const decisions = await lazaret.json("log", run);
    expect(decisions.map(({ action, rows }) => `${action} ${rows}`)).toEqual([
      "reject 3",
      "release 8",
      "reject 9",
      "reject 10",
      "undo 10",
    ]);
  });

  test("keys pressed before a cause's rows have come decide nothing of the view before", async ({ page, lazaret }) => {
    await expect(review.causes).toContainText("Duplicate order_id");
    const answer = await hold(page, "**/api/v1/review/rows?*");
    await review.press("n", "a", "3", "Enter");
    answer();
    await expect(page.getByText("All 2 matching selected")).toBeVisible();
    expect(await lazaret.json("log", run)).toEqual([]);
  });

  test("deciding and moving never reload the page, and a click on a key aims at the failing cell", async ({ page }) => {
    const renders: string[] = [];
    page.on(
      "request",
      (request) => new URL(request.url()).pathname === `/runs/${run}/review` && renders.push(request.url()),
    );
    await review.press("3", "Enter");
    await expect(review.causes).toContainText("Now passes");
    await review.grid.getByText("ORD-9509").click();
    await expect(page).toHaveURL(/row=9/);
    await review.panel.getByRole("button", { name: "Fix" }).click();
    await expect(review.prompt.getByLabel("New unit_price")).toBeFocused();
    expect(renders).toEqual([]);
    await page.getByRole("link", { name: "Report" }).click();
    await expect(page.getByRole("link", { name: "Review 5 open rows" })).toBeVisible();
  });

  test("a failed save rolls back visibly and keeps what was typed", async ({ page }) => {
    await page.route("**/api/v1/decisions", (route) => route.abort(), { times: 1 });
    await review.press("3");
    await review.type("A test order");
    await review.press("Enter");
    await expect(page.getByText("Not saved: row 2")).toBeVisible();
    await expect(review.grid.getByRole("img", { name: "Not saved" })).toBeVisible();
    await expect(review.balance).toContainText("6 open");
    await expect(review.cursor).toHaveText("3");

    await page.getByRole("button", { name: "Reopen" }).click();
    await expect(review.prompt.getByRole("combobox", { name: "Reason" })).toHaveValue("A test order");
    await review.press("Enter");
    await expect(page.getByText("Rejected row 2")).toBeVisible();
    await expect(review.causes).toContainText("Now passes");
    await expect(review.cursor).toHaveText("3");
  });

  test("a colleague's decisions arrive live, and the loser of a race loses no typing", async ({
    lazaret,
    colleague,
  }) => {
    const other = await new ReviewPage(await colleague("day-shift")).open(`/runs/${run}/review?row=9`);
    await review.press("j", "j", "j", "j", "2");
    await review.type("1.21");
    await other.press("3", "Enter");

    await expect(review.numbers).toHaveText(["2", "3", "7", "8", "10"]);
    await expect(review.prompt).toContainText("day-shift has just rejected this row");
    await review.press("Enter");
    await expect(review.prompt).toContainText("Row 9 was already rejected by day-shift");
    await expect(review.prompt.getByLabel("New unit_price")).toHaveValue("1.21");

    // The cursor has not slid on to row 10.
    await review.press("Escape", "3", "Enter");
    await expect(review.page.getByText("Row 9 is not open")).toBeVisible();
    await review.press("j");
    await expect(review.cursor).toHaveText("10");
    expect(await lazaret.json("log", run)).toHaveLength(1);
  });

  test("filters, sort and the open row are in the URL, and Back works", async ({ page }) => {
    await review.goToCause("Duplicate order_id");
    await review.press("j");
    await expect(page).toHaveURL(/check=order_id.unique&row=10/);
    await review.press("c");
    await expect(page).toHaveURL(/review$/);
    await review.press("/");
    await review.type("p099");
    await review.press("Enter");
    await expect(review.numbers).toHaveText(["8"]);
    await page.goBack();
    await expect(review.numbers).toHaveCount(6);
    await page.goBack();
    await expect(review.numbers).toHaveText(["2", "10"]);
    await expect(review.cursor).toHaveText("10");

    await review.open(`/runs/${run}/review?sort=unit_price&order=desc&row=8`);
    await expect(review.numbers.first()).toHaveText("9");
    await expect(review.cursor).toHaveText("8");
    await review.press("?");
    await expect(review.prompt).toContainText("Select all matching");
    await expectAccessible(page);
    await review.press("Escape", "ControlOrMeta+k");
    await expectAccessible(page);
  });

  test("a selection grows to all matching, less what is unticked", async ({ lazaret }) => {
    await review.press("Shift+J", "j", "x");
    await expect(review.page.getByText("3 selected")).toBeVisible();
    await review.press("a", "x", "3");
    await expect(review.prompt).toContainText("Reject 5 rows");
    await review.confirm();
    await expect(review.numbers).toHaveText(["7"]);
    expect(await lazaret.json("log", run)).toMatchObject([{ rows: [2, 3, 8, 9, 10] }]);
  });

  test("a cause is marked as waiting on the sender, and exported for them", async ({ page }) => {
    await review.goToCause("is not in dim_product");
    await review.press("w");
    await review.confirm();
    await page.reload();
    await expect(review.causes.getByRole("button", { name: "P099" })).toContainText("Waiting on sender");
    await page.getByRole("button", { name: "Export" }).click();
    const sent = await (
      await page.request.get((await page.getByRole("menuitem", { name: "CSV" }).getAttribute("href")) ?? "")
    ).text();
    expect(sent.trim().split("\n")).toEqual([expect.any(String), expect.stringContaining("is not in dim_product")]);
  });

  test("a row is decided on a phone", async ({ page }) => {
    await page.setViewportSize({ width: 390, height: 800 });
    await expectAccessible(page);
    await review.grid.getByText("ORD-9508").click();
    await review.panel.getByRole("button", { name: "Reject" }).click();
    await review.prompt.getByRole("button", { name: "Reject" }).click();
    await expect(review.panel.getByRole("heading", { level: 2 })).toHaveText("Row 9 · ORD-9509");
    await expect(page.locator("[data-sonner-toast]")).toHaveCSS("opacity", "1");
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});

const STOCK = "dataset: stock\nkey: sku\ncolumns:\n  sku: string\n  count: {type: integer, min: 0}\n";

test("a malformed record is fixed by giving each column its value", async ({ page, lazaret, folder }) => {
  const run = await checkText(lazaret, folder, "a.csv", "sku,count\nA,1\nB,2,extra\nC,3\n", STOCK);
  const review = await new ReviewPage(page).open(`/runs/${run}/review`);
  await review.press("1");
  await expect(page.getByText("structure cannot be waived")).toBeVisible();
  await review.press("2", "Enter", "Tab");
  await expect(review.prompt).toContainText("Left over, and not used: extra");
  await expect(review.prompt).toContainText("Passes every check");
  await review.confirm();
  await expect(page.getByText("3 of 3 rows accepted")).toBeVisible();
});

test("a cause is cleared once across a dataset's runs, whose columns differ", async ({ page, lazaret, folder }) => {
  await checkText(lazaret, folder, "a.csv", "sku,count\nA,-1\nB,2\nC,x\n", STOCK);
  await checkText(lazaret, folder, "b.csv", "sku,count,site\nD,-2,N\nE,5,S\n", `${STOCK}  site: string\n`);
  const review = await new ReviewPage(page).open("/datasets/stock/review");
  await expect(review.grid.locator("[data-column=site]")).toHaveText(["not in file", "not in file", "N"]);
  await review.goToCause("must be at least 0");
  await review.press("a", "3");
  await expect(review.prompt).toContainText("in 2 runs");
  await review.confirm();
  await review.press("c");
  await expect(review.numbers).toHaveText(["3"]);
});

test("a replaced run is read-only", async ({ page, lazaret, folder }) => {
  const csv = "sku,count\nA,-1\nB,2\n";
  const run = await checkText(lazaret, folder, "a.csv", csv, STOCK);
  await checkText(lazaret, folder, "a.csv", csv, STOCK.replace("min: 0", "min: -5"));
  const review = await new ReviewPage(page).open(`/runs/${run}/review`);
  await review.press("3");
  await expect(page.getByText("was replaced and is frozen")).toHaveCount(2);
  await expect(review.prompt).toBeHidden();
  await expect(review.panel.getByRole("button", { name: "Reject" })).toBeHidden();
});

test("a viewer can look but not decide, and a purged run shows no values", async ({
  page,
  context,
  lazaret,
  folder,
}) => {
  const run = await checkText(lazaret, folder, "a.csv", "sku,count\nA,-1\nB,2\n", STOCK);
  await signIn(context, lazaret, "auditor", "viewer");
  const review = await new ReviewPage(page).open(`/runs/${run}/review`);
  await review.press("a", "1");
  await expect(page.getByText("Your role is viewer")).toHaveCount(2);
  await expect(review.prompt).toBeHidden();

  await lazaret.json("reject", run, "--row", "1", "--reason", "A test row");
  await expect(review.panel).toContainText("rejected this row");
  await lazaret.json("purge", run, "--reason", "Asked to erase it");
  await expect(page.getByText("No values left")).toBeVisible();
  await expect(review.panel).toBeHidden();
});

test("among 80 columns, the failing one is brought into view beside the key", async ({ page, lazaret, folder }) => {
  const { file, contract } = await generateOrders(folder, { rows: 300, badShare: 0.2, extraColumns: 74 });
  const { run } = await lazaret.json("check", file, "--contract", contract);
  const review = await new ReviewPage(page).open(`/runs/${run}/review?check=unit_price.required`);
  await review.grid.evaluate((grid) => grid.scrollTo(grid.scrollWidth, 0));
  await expect(review.grid.getByRole("columnheader", { name: "note_74" })).toBeInViewport();
  await review.press("j");
  await expect(review.grid.locator("[aria-current] [data-column=unit_price]")).toBeInViewport({ ratio: 1 });
  await expect(review.grid.locator("[aria-current] [data-column=order_id]")).toBeInViewport({ ratio: 1 });
  await expect(review.grid.locator("[aria-current] [role=rowheader]")).toContainText("unit_price");
  await expectAccessible(page);
});
