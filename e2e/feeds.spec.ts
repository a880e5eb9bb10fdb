import { expect, expectAccessible, test } from "./support/fixtures";
import { checkText, ReviewPage } from "./support/review";
import { chooseFiles, createTextFile } from "./support/upload";

const CONTRACT = `dataset: stock
key: id
columns:
  id: { type: integer, required: true, unique: true }
  price: { type: decimal, gt: 0 }
  shelf: string
`;
const buildCsv = (...rows: string[]) => ["id,price,shelf", ...rows, ""].join("\n");
const buildRows = (firstId: number, rowCount: number) =>
  Array.from({ length: rowCount }, (_, index) => `${firstId + index},2.50,A`);
const MONDAY = buildCsv(...buildRows(1, 7), "8,-1,A");
// Against MONDAY: id 9 is new, id 1 is changed and id 7 is absent.
const RESEND = buildCsv("1,3.00,A", ...buildRows(2, 5), "8,-1,A", "9,2.50,A");
const RESEND_COUNTS = ["New 1 row", "Changed 1 row", "Unchanged 6 rows", "Retracted 1 row", "Decisions carried 1 row"];

const getChangeCounts = (scope) =>
  scope.getByRole("list", { name: "Compared with earlier runs" }).getByRole("listitem");
const clickButton = (scope, name: string) => scope.getByRole("button", { name, exact: true }).click();

async function confirmWithReason(page, button: string) {
  await page.getByRole("dialog").getByLabel("Reason").fill("Agreed with the sender");
  await clickButton(page.getByRole("dialog"), button);
  await expect(page.getByRole("dialog")).toBeHidden();
}

async function checkMonday(lazaret, folder) {
  const run = await checkText(lazaret, folder, "monday.csv", MONDAY, CONTRACT);
  const json = { action: "reject", reason: "No such price", selection: { runs: [{ run }] } };
  await lazaret.api("/decisions", { method: "POST", json });
  return run;
}

test("the upload dialog previews a resend, and a withdrawal restores the replaced run", async ({
  page,
  lazaret,
  folder,
}) => {
  const monday = await checkMonday(lazaret, folder);
  const dialog = page.getByRole("dialog");
  await page.goto("/datasets/stock");
  await chooseFiles(page, "Check a file", createTextFile("resend.csv", RESEND));
  await clickButton(page, "Check the file");
  await expect(dialog).toContainText("It may be a resend of monday.csv");
  await expect(dialog).not.toContainText(monday);
  await expectAccessible(page);
  await clickButton(page, "Replace that run");
  await expect(getChangeCounts(dialog)).toHaveText(RESEND_COUNTS);
  expect(await lazaret.json("runs")).toHaveLength(1);
  await clickButton(page, "Record the run");
  await expect(page.getByRole("link", { name: "Replaces an earlier run" })).toBeVisible();
  await expect(getChangeCounts(page)).toHaveText(RESEND_COUNTS);

  await clickButton(page, "Withdraw");
  await expect(dialog.getByRole("listitem")).toHaveText([
    /7 accepted rows are retracted/,
    /monday\.csv.*becomes active again/,
  ]);
  await expectAccessible(page);
  await confirmWithReason(page, "Withdraw the run");
  await expect(page.getByText("This run has been withdrawn")).toBeVisible();
  expect(await lazaret.api(`/runs/${monday}`)).toMatchObject({ replaced_by: null });
  await expectAccessible(page);
  await clickButton(page, "Undo the withdrawal");
  await confirmWithReason(page, "Undo");
  await expect(page.getByText("This run has been withdrawn")).toBeHidden();
  expect(await lazaret.api(`/runs/${monday}`)).toMatchObject({ replaced_by: expect.any(String) });
});

test("a file of only new rows is recorded in one request, with no preview", async ({ page, lazaret, folder }) => {
  await checkMonday(lazaret, folder);
  const requests: string[] = [];
  page.on(
    "request",
    (request) => request.url().includes("/api/v1/datasets/stock/runs") && requests.push(request.url()),
  );
  await page.goto("/datasets/stock");
  await chooseFiles(page, "Check a file", createTextFile("tuesday.csv", buildCsv(...buildRows(20, 4))));
  await clickButton(page, "Check the file");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("4 rows, none quarantined.");
  await expect(getChangeCounts(page)).toHaveCount(0);
  expect(requests).toHaveLength(1);
});

test("a run blocked by overlap is linked as a resend, with no flag or run id shown", async ({
  page,
  lazaret,
  folder,
}) => {
  const monday = await checkMonday(lazaret, folder);
  const blocked = await checkText(lazaret, folder, "resend.csv", RESEND, CONTRACT);
  for (const path of ["/", `/runs/${blocked}/runbook`, `/runs/${blocked}`]) {
    await page.goto(path);
    await expect(page.getByRole("main")).toContainText("are also in monday.csv.");
    await expect(page.getByRole("main")).not.toContainText(new RegExp(`--replaces|${monday}`));
  }
  await expectAccessible(page);
  await clickButton(page, "Link as a resend");
  await expect(getChangeCounts(page.getByRole("dialog"))).toHaveText(RESEND_COUNTS);
  await expectAccessible(page);
  await clickButton(page, "Replace that run");
  await expect(page.getByRole("link", { name: "Replaces an earlier run" })).toHaveAttribute("href", `/runs/${monday}`);
  const activeRuns = (await lazaret.json("runs")).filter(({ replaced_by }) => !replaced_by);
  expect(activeRuns).toMatchObject([{ file: "resend.csv", counts: { clean: 7, open: 0, rejected: 1 } }]);
});

test("a blocked file is checked again once the contract has a load_mode", async ({ page, lazaret, folder }) => {
  const monday = await checkMonday(lazaret, folder);
  await page.goto(`/runs/${await checkText(lazaret, folder, "resend.csv", RESEND, CONTRACT)}`);
  await page.getByRole("link", { name: "Open the contract" }).click();
  await expect(page).toHaveURL("/datasets/stock/contract");
  const json = { text: `${CONTRACT}load_mode: snapshot\n`, based_on: 1 };
  await lazaret.api("/datasets/stock/contract", { method: "PUT", json });
  await page.goBack();
  await clickButton(page, "Check again");
  await expect(getChangeCounts(page.getByRole("dialog"))).toHaveText(RESEND_COUNTS);
  await clickButton(page, "Check the file");
  await expect(page.getByRole("link", { name: "Contract version 2" })).toBeVisible();

  await page.goto(`/runs/${monday}`);
  await expect(page.getByText("A later snapshot supersedes this run")).toBeVisible();
  await expect(page.getByText("Superseded", { exact: true })).toBeVisible();
});

test("a delivered run is linked afterwards, and max_retracted then asks for an unblock", async ({
  page,
  lazaret,
  folder,
}) => {
  const monday = await checkMonday(lazaret, folder);
  const run = await checkText(lazaret, folder, "short.csv", buildCsv(...buildRows(20, 2)), CONTRACT);
  await lazaret.api("/datasets/stock/deliveries", { method: "POST", json: {} });
  await page.goto(`/runs/${run}`);
  await clickButton(page, "Link as a resend");
  await page.getByRole("combobox", { name: "Replaces" }).selectOption(monday);
  await expect(page.getByRole("dialog")).toContainText("The run would be blocked");
  await clickButton(page, "Replace that run");
  await expect(page.getByText("The missing records are really gone")).toBeVisible();
  await expectAccessible(page);
  await clickButton(page, "Unblock");
  await expect(page.getByRole("dialog")).toContainText("7 rows are retracted downstream.");
  await confirmWithReason(page, "Unblock");
  expect(await lazaret.api(`/runs/${monday}`)).toMatchObject({ replaced_by: expect.any(String) });
});

test("an unblock that checks the file again opens the new run", async ({ page, lazaret, folder }) => {
  await checkMonday(lazaret, folder);
  const blocked = await checkText(lazaret, folder, "resend.csv", RESEND, CONTRACT);
  await checkText(lazaret, folder, "tuesday.csv", buildCsv(...buildRows(9, 4)), CONTRACT);
  await page.goto(`/runs/${blocked}`);
  await clickButton(page, "Unblock");
  await confirmWithReason(page, "Unblock");
  const { replaced_by } = await lazaret.api(`/runs/${blocked}`);
  await expect(page).toHaveURL(`/runs/${replaced_by}`);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("8 of 8 rows quarantined.");
});

test("a withdrawn run is marked and read-only on every screen", async ({ page, lazaret, folder }) => {
  const run = await checkText(lazaret, folder, "monday.csv", MONDAY, CONTRACT);
  await lazaret.api(`/runs/${run}/withdraw`, { method: "POST", json: { reason: "A test file" } });
  await page.goto("/datasets/stock");
  await expect(page.getByRole("row", { name: /monday/ })).toContainText(/Withdrawn.*–$/);
  await page.goto(`/runs/${run}`);
  await clickButton(page, "Export");
  await expect(page.getByText("The run is withdrawn")).toHaveCount(2);
  await expect(page.getByRole("link", { name: /^Review/ })).toHaveText(["Review"]);
  const review = await new ReviewPage(page).open(`/runs/${run}/review`);
  await expect(page.getByText("This run was withdrawn, so its rows cannot be decided.")).toBeVisible();
  await expect(review.panel.getByRole("button", { name: "Release" })).toHaveCount(0);
  await page.goto(`/runs/${run}/runbook`);
  await expect(page.getByText("This run was withdrawn, so nothing is left to decide.")).toBeVisible();
  await page.goto(`/log?run=${run}`);
  await expect(page.getByRole("main")).toContainText(/withdr.*A test file/i);
});

test("Review shows the earlier row of a repeated key, and what each decision does to it", async ({
  page,
  lazaret,
  folder,
}) => {
  await checkMonday(lazaret, folder);
  const csv = buildCsv("1,2.5,B", "2,9.00,A", "3,9.00,A", ...buildRows(20, 5));
  const run = await checkText(lazaret, folder, "tuesday.csv", csv, CONTRACT);
  const review = await new ReviewPage(page).open(`/runs/${run}/review`);
  await expect(review.panel.getByRole("link", { name: "row 1 of monday.csv" })).toBeVisible();
  // The prices 2.5 and 2.50 are equal, so only the shelf is marked.
  await expect(review.panel.getByRole("table", { name: "Copies" }).locator("mark")).toHaveText(["A"]);
  await expectAccessible(page);
  await review.panel.getByRole("button", { name: "Release" }).click();
  await expect(review.prompt).toContainText("Both rows will be downstream: this one, and row 1 of monday.csv.");
  await review.press("Escape");

  await review.panel.getByRole("button", { name: "Keep this one, retract the earlier" }).click();
  await expect(review.prompt).toContainText("This retracts the earlier one, row 1 of monday.csv");
  await expectAccessible(page);
  await review.confirm();
  await expect(review.panel.getByRole("link", { name: "row 2 of monday.csv" })).toBeVisible();
  await review.press("7");
  await expect(review.prompt).toContainText("This row is rejected. The earlier one, row 2 of monday.csv");
  await review.confirm();
  await expect(review.numbers).toHaveText(["3"]);

  await review.goToCause("Duplicate id");
  await review.press("5");
  await expect(review.prompt).toContainText("that earlier row stays downstream and these are rejected");
  await review.press("Escape");
  await expect(review.prompt).toBeHidden();
  await review.press("6");
  await expect(review.prompt).toContainText("keeping the later row retracts that earlier one");
  await review.confirm();
  await expect(page.getByText("All clear")).toBeVisible();
  expect((await lazaret.api(`/runs/${run}`)).counts).toMatchObject({ open: 0, released: 2, rejected: 1 });
});
