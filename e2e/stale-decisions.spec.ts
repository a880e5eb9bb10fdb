import { expect, expectAccessible, test } from "./support/fixtures";
import { checkText, hold, ReviewPage } from "./support/review";

const CONTRACT = `dataset: sales
columns:
  id: integer
  price: { type: decimal, max: 100 }
  site: { type: string, in: [Oslo, Bergen] }
`;
/** Rows 1 and 2 fail two checks, so they stay open after a fix of either column. */
const CSV = "id,price,site\n1,2500.00,HQ\n2,3000.00,HQ\n3,1.00,HQ\n4,1.00,HQ\n5,1.00,Oslo\n";

let run: string;
test.beforeEach(async ({ lazaret, folder }) => {
  run = await checkText(lazaret, folder, "monday.csv", CSV, CONTRACT);
});

const openReview = (page, query = "") => new ReviewPage(page).open(`/runs/${run}/review${query}`);
const getPreview = (review) => review.prompt.getByRole("region", { name: "Preview" });
const listActions = async (lazaret) => (await lazaret.json("log", run)).map(({ action, rows }) => `${action} ${rows}`);

async function typeCell(review, row, column, value) {
  await review.grid
    .locator(`[data-column=${column}]`)
    .nth(row - 1)
    .dblclick();
  await review.prompt.getByLabel(`New ${column}`).fill(value);
  await expect(review.prompt).toContainText(/Passes every check|Can be saved/);
}

test.describe("with two browsers", () => {
  test("the second of two multiplications is refused", async ({ page, colleague, lazaret }) => {
    const first = await openReview(await colleague("day-shift"), "?check=price.max");
    const second = await openReview(page);
    await expect(first.causes.getByRole("listitem").getByRole("button", { pressed: true })).toBeVisible();
    await first.press("a", "2");
    await second.press("Shift+J", "2");
    for (const review of [first, second]) {
      await review.prompt.getByLabel("Column").selectOption("price");
      await review.prompt.getByRole("radio", { name: "Multiply" }).check();
      await review.press("Tab", "ControlOrMeta+a");
      await review.type("0.01");
      await expect(getPreview(review)).toContainText("25.00");
    }
    await second.prompt.getByRole("combobox", { name: "Reason" }).fill("Sent in cents");
    await first.confirm();

    await second.press("Enter");
    await expect(second.prompt).toContainText(
      'day-shift edited row 1 and 1 other row: price from "2500.00" to "25.00"',
    );
    await expect(getPreview(second)).toContainText("0.25");
    await expect(second.prompt.getByRole("combobox", { name: "Reason" })).toHaveValue("Sent in cents");
    await expectAccessible(page);
    expect(await listActions(lazaret)).toEqual(["fix 1,2"]);
  });

  test("a second typed value is refused once, and stays typed", async ({ page, colleague, lazaret }) => {
    const first = await openReview(await colleague("day-shift"));
    const second = await openReview(page);
    await typeCell(first, 1, "price", "25.00");
    await typeCell(second, 1, "price", "26.00");
    await first.confirm();

    await second.press("Enter");
    await expect(second.prompt).toContainText('day-shift edited row 1: price from "2500.00" to "25.00"');
    await expect(second.prompt.getByLabel("New price")).toHaveValue("26.00");
    await expect(second.grid.locator("[data-column=price]").first()).toContainText("25.00");
    expect(await listActions(lazaret)).toEqual(["fix 1"]);

    await second.confirm();
    expect((await lazaret.json("log", run))[1].changes).toMatchObject([{ before: "25.00", after: "26.00" }]);
  });

  test("select all is refused if a reopened row keeps the count equal", async ({ page, colleague, lazaret }) => {
    const other = await openReview(await colleague("day-shift"));
    await other.press("3", "Enter");
    await expect(other.page.getByText("Rejected row 1")).toBeVisible();
    const review = await openReview(page);
    await review.press("a", "1");
    await expect(review.prompt).toContainText("Release 3 rows");
    await other.press("z");
    await expect(other.numbers).toHaveText(["1", "2", "3", "4"]);
    await other.press("j", "3", "Enter");
    await expect(other.page.getByText("Rejected row 2")).toBeVisible();

    await review.press("Enter");
    await expect(review.prompt).toContainText(/day-shift reopened row 1.*day-shift rejected row 2/);
    expect(await listActions(lazaret)).toEqual(["reject 1", "undo 1", "reject 2"]);
    await review.confirm();
    expect((await listActions(lazaret)).at(-1)).toBe("release 1,3,4");
  });

  test("a suggestion that has changed is refused", async ({ page, colleague, lazaret }) => {
    const other = await openReview(await colleague("day-shift"));
    await typeCell(other, 1, "site", "Oslo");
    await other.confirm();
    const review = await openReview(page, "?row=2");
    await review.press("s");
    await expect(getPreview(review)).toContainText("Oslo");
    await other.press("z");
    await expect(other.page.getByText("Undid the decision")).toBeVisible();
    await expect(other.grid.locator("[data-column=site]").first()).not.toContainText("Oslo");
    await typeCell(other, 1, "site", "Bergen");
    await other.confirm();

    await review.press("Enter");
    await expect(review.prompt).toContainText(
      /suggestions have changed.*day-shift edited row 1: site from "HQ" to "Bergen"/,
    );
    await expect(getPreview(review)).toContainText("Bergen");
    expect(await listActions(lazaret)).toEqual(["fix 1", "undo 1", "fix 1"]);
  });

  test("a refused optimistic decision reopens with its reason", async ({ page, colleague, lazaret }) => {
    const other = await openReview(await colleague("day-shift"));
    const review = await openReview(page);
    await review.press("1");
    await review.type("Checked by phone");
    await typeCell(other, 1, "price", "25.00");
    await other.confirm();

    await review.press("Enter");
    await page.getByRole("button", { name: "Reopen" }).click();
    await expect(review.prompt).toContainText("day-shift edited row 1");
    await review.confirm();
    await expect(page.getByText("Released row 1")).toBeVisible();
    expect((await lazaret.json("log", run))[1]).toMatchObject({ action: "release", reason: "Checked by phone" });
  });

  test("decisions on other rows and own pending decisions cause no refusal", async ({ page, colleague, lazaret }) => {
    const other = await openReview(await colleague("day-shift"), "?row=4");
    const review = await openReview(page, "?check=site.in");
    await review.press("Shift+G", "a", "x");
    await other.press("3", "Enter");
    await expect(review.numbers).toHaveText(["1", "2", "3"]);
    await expect(page.getByText("All 3 matching selected")).toBeVisible();

    const releaseRequests = await hold(page, "**/api/v1/decisions");
    await review.press("Escape", "g", "3", "Enter", "a", "x", "1", "Enter");
    await typeCell(other, 2, "price", "30.00");
    await other.confirm();
    releaseRequests();
    await expect(review.prompt).toBeHidden();
    expect(await listActions(lazaret)).toEqual(["reject 4", "fix 2", "reject 1", "release 3"]);
  });
});

test("the API and the command line refuse what differs from their preview", async ({ lazaret }) => {
  const fix = { selection: { runs: [{ run, rows: [1] }] }, edits: [{ op: "multiply", column: "price", by: "0.01" }] };
  await lazaret.api("/decisions/preview", { method: "POST", json: fix });
  const asOf = /--as-of (\d+)/.exec((await lazaret.run("causes", run)).stdout)[1];
  await lazaret.json("fix", run, "--row", "1", "--set", "price=25.00", "--reason", "Cents", "--actor", "day-shift");

  const response = await lazaret.fetch("/decisions", {
    method: "POST",
    json: { ...fix, action: "fix", reason: "Cents" },
  });
  expect(response.status).toBe(409);
  expect((await response.json()).details.changes).toMatchObject([{ actor: "day-shift", row: 1 }]);
  const { stderr } = await lazaret.run(
    "reject",
    run,
    "--check",
    "site.in",
    "--as-of",
    asOf,
    "--reason",
    "Unknown site",
  );
  expect(stderr).toContain("day-shift edited row 1");
  expect(await listActions(lazaret)).toEqual(["fix 1"]);
});

test("undoing a decision revokes its standing rule", async ({ page, lazaret }) => {
  const review = await openReview(page, "?check=site.in");
  await review.press("a", "1");
  await review.prompt.getByRole("checkbox", { name: /Save as a standing rule/ }).check();
  await review.prompt.locator("[type=submit]").click();
  await expect(page.getByText("Standing rule saved")).toBeVisible();
  await review.press("z");
  await expect(page.getByText("The standing rule that was saved from it is revoked.")).toBeVisible();
  expect(await lazaret.json("rule", "list")).toMatchObject([{ status: "revoked" }]);
});

for (const lostMessage of ["request", "response"]) {
  test(`Z retries an undo whose ${lostMessage} was lost`, async ({ page, lazaret }) => {
    const review = await openReview(page);
    await review.press("3", "Enter", "3", "Enter");
    await expect(page.getByText("Rejected row 2")).toBeVisible();
    await page.route(
      "**/undo",
      async (route) => {
        if (lostMessage === "response") await route.fetch();
        await route.abort();
      },
      { times: 1 },
    );
    await review.press("z");
    await expect(page.getByText("Z retries this undo")).toBeVisible();
    await review.press("z");
    await expect(page.getByText("Undid the decision on row 2")).toBeVisible();
    expect(await listActions(lazaret)).toEqual(["reject 1", "reject 2", "undo 2"]);
  });
}

test("a double click on the panel's Reject only opens the prompt", async ({ page, lazaret }) => {
  const review = await openReview(page);
  const submitButton = review.prompt.locator("[type=submit]");
  await review.press("3");
  const submitBox = await submitButton.boundingBox();
  await review.press("Escape");
  const rejectBox = await review.panel.getByRole("button", { name: "Reject" }).boundingBox();
  const [x, y] = [Math.max(submitBox.x, rejectBox.x) + 4, Math.max(submitBox.y, rejectBox.y) + 4];
  expect(y, "the two buttons overlap").toBeLessThan(
    Math.min(submitBox.y + submitBox.height, rejectBox.y + rejectBox.height),
  );

  await page.mouse.dblclick(x, y, { delay: 40 });
  await expect(review.prompt.getByRole("combobox", { name: "Reason" })).toBeFocused();
  await review.type("A test order");
  await submitButton.click();
  await expect(page.getByText("Rejected row 1")).toBeVisible();
  expect(await lazaret.json("log", run)).toMatchObject([{ reason: "A test order" }]);
});
