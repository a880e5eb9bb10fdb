import { KIOSKO } from "@/test/server";
import { expect, expectAccessible, test } from "./support/fixtures";
import { checkText, ReviewPage } from "./support/review";

test("a standing rule shows its uses, and can be revoked", async ({ page, lazaret }) => {
  const { dataset } = await lazaret.json("check", ...KIOSKO, "--dry-run");
  await lazaret.json("contract", "push", KIOSKO[2]);
  await page.goto(`/datasets/${dataset}/rules`);
  await expect(page.getByText("No rule is in force")).toBeVisible();

  const which = ["--check", "product_id.references", "--value", "P099"];
  await lazaret.json("rule", "add", dataset, ...which, "--reject", "--reason", "A test product", "--expires", "3d");
  expect((await lazaret.json("check", ...KIOSKO)).counts).toMatchObject({ open: 5, rejected: 1 });
  await expect(
    page.getByRole("heading", { name: /Reject rows that fail product_id.references with the value "P099"/ }),
  ).toBeVisible();
  await expect(page.getByText("Decided 1 row in 1 run.")).toBeVisible();
  await expect(page.getByText(/Expires in (71 hours|3 days)/)).toBeVisible();
  await expect(page.getByRole("link", { name: "1 row" })).toHaveAttribute("href", /review\?state=all&entry=\d+$/);
  await expect(page).toHaveTitle(/Rules/);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Revoke" }).click();
  await page.getByLabel("Reason").fill("No longer sent");
  await page.keyboard.press("Enter");
  await expect(page.getByText(/Revoked by night-shift/)).toBeVisible();
  expect(await lazaret.json("rule", "list")).toMatchObject([{ status: "revoked" }]);
});

test("a decision in Review becomes a rule for the next file", async ({ page, lazaret, folder }) => {
  const contract = "dataset: sales\ncolumns: { n: integer, p: { type: string, in: [P001] } }";
  const first = await checkText(lazaret, folder, "monday.csv", "n,p\n1,TEST\n2,TEST\n3,P002\n", contract);
  const review = await new ReviewPage(page).open(`/runs/${first}/review?check=p.in&cause=value:TEST`);
  await review.press("ControlOrMeta+a", "3");
  await review.prompt.getByRole("checkbox", { name: /Save as a standing rule/ }).check();
  await review.prompt.getByLabel("The rule lasts").selectOption("30");
  await review.prompt.locator("[type=submit]").click();
  await expect(page.getByText("Standing rule saved")).toBeVisible();

  const second = await checkText(lazaret, folder, "tuesday.csv", "n,p\n4,TEST\n5,P002\n", contract);
  expect(await lazaret.json("log", second)).toMatchObject([
    { action: "reject", actor: "night-shift", via: "rule", rows: [1] },
  ]);
});
