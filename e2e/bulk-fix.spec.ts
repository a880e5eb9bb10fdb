import { expect, expectAccessible, test } from "./support/fixtures";
import { checkText, ReviewPage } from "./support/review";

const CONTRACT = `dataset: sales
columns:
  store: { type: string, in: [S01, S02] }
  currency: { type: string, in: [EUR, CHF] }
  product: { type: string, pattern: "P[0-9]{3}" }
  quantity: integer
`;
const HEADER = "store,currency,product,quantity\n";
const ROWS = [
  "none,EUR,P001,1",
  "none,EUR,P002,1",
  "S01,eur,P003,1",
  "S01,Chf,P004,1",
  "S01,usd,P005,1",
  'S02,EUR," P006",1',
  'S02,EUR,"P007  ",1',
  "S02,EUR,P008,3 pcs",
  "S02,EUR,P009,12 pcs",
];

test("set, case, trim and replace each fix a cause, and one becomes a rule", async ({ page, lazaret, folder }) => {
  const run = await checkText(lazaret, folder, "monday.csv", `${HEADER}${ROWS.join("\n")}\n`, CONTRACT);
  const review = new ReviewPage(page);
  const preview = review.prompt.getByRole("region", { name: "Preview" });
  async function startFixing(check: string, operation: string) {
    await review.open(`/runs/${run}/review?check=${check}`);
    await expect(review.causes.getByRole("listitem").getByRole("button", { pressed: true })).toBeVisible();
    await review.press("a", "2");
    await review.prompt.getByRole("radio", { name: operation }).check();
  }

  await startFixing("store.in", "Set");
  await review.press("Tab");
  await review.type("S03");
  await expect(preview).toContainText("0 of 2 then pass");
  await expect(review.prompt.locator("[type=submit]")).toBeDisabled();
  await review.press("Backspace", "1");
  await expect(preview).toContainText("2 of 2 then pass");
  await review.confirm();
  await expect(page.getByText("This cause is clear")).toBeVisible();

  await startFixing("currency.in", "Case");
  await expect(preview).toContainText("2 of 3 then pass · 1 left out");
  await review.prompt.getByRole("checkbox", { name: /Save as a standing rule/ }).check();
  await expectAccessible(page);
  await review.confirm();
  await expect(page.getByText("Standing rule saved")).toBeVisible();
  await expect(review.numbers).toHaveText(["5"]);

  await startFixing("product.pattern", "Trim");
  await expect(preview).toContainText("2 of 2 then pass");
  await review.confirm();

  await startFixing("quantity.type", "Replace");
  await review.press("Tab");
  await review.type(" pcs");
  await expect(preview).toContainText("2 of 2 then pass");
  await review.confirm();

  const changes = (await lazaret.json("log", run)).map((decision) => decision.changes.map(({ after }) => after));
  expect(changes).toEqual([
    ["S01", "S01"],
    ["EUR", "CHF"],
    ["P006", "P007"],
    ["3", "12"],
  ]);
  const next = await checkText(lazaret, folder, "tuesday.csv", `${HEADER}S01,chf,P010,1\nS01,usd,P011,1\n`, CONTRACT);
  expect(await lazaret.json("log", next)).toMatchObject([{ via: "rule", changes: [{ before: "chf", after: "CHF" }] }]);
});
