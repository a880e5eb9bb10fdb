import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./support/fixtures";
import { checkText, ReviewPage } from "./support/review";

const CONTRACT = `dataset: orders
key: id
columns: { id: { type: string, unique: true }, quantity: { type: integer, gt: 0 }, price: decimal }
`;

test("Import corrections previews a corrected export, refuses a stale preview, saves, and is undone", async ({
  page,
  lazaret,
  folder,
}) => {
  const run = await checkText(
    lazaret,
    folder,
    "monday.csv",
    "id,quantity,price\n001,1,2.50\n002,-7,2.50\n003,-8,2.50\n004,-9,2.50\n",
    CONTRACT,
  );
  const exportPath = join(folder, "open.csv");
  await lazaret.json("export", run, "--rows", "open", "--to", exportPath);
  const corrected = (await readFile(exportPath, "utf8"))
    .replace("002,-7,2.50", "2,7,2.5")
    .replace("003,-8", "3,0")
    .replace("004,-9", "4,9");
  const review = new ReviewPage(page);
  const preview = review.prompt.getByRole("region", { name: "Preview" });
  const selectFile = (text: string) =>
    review.prompt
      .locator("[type=file]")
      .setInputFiles({ name: "reply.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

  await review.open(`/runs/${run}/review`);
  await page.getByRole("button", { name: "Import corrections" }).click();
  await selectFile("name\nx\n");
  await expect(review.prompt).toContainText("has none of the exported columns");
  await selectFile(corrected);
  await expect(preview).toContainText("3 rows in the file: 2 corrected, 1 skipped.");
  await expect(preview.getByRole("listitem")).toContainText(["quantity=0"]);
  await expectAccessible(page);
  await lazaret.json("reject", run, "--row", "4", "--reason", "Cancelled");
  await review.prompt.getByRole("button", { name: "Fix 2 rows" }).click();
  await expect(review.prompt).toContainText("after the preview");
  await expect(preview).toContainText("It was already rejected");
  await review.confirm();
  await expect(review.numbers).toHaveText(["3"]);
  await review.press("z");
  await expect(review.numbers).toHaveText(["2", "3"]);

  await review.open("/datasets/orders/review");
  await review.press("i");
  await selectFile(corrected);
  await review.confirm();
  await expect(review.numbers).toHaveText(["3"]);
  expect((await lazaret.json("log", run)).at(-1)).toMatchObject({
    action: "fix",
    reason: "Corrected by the sender",
    changes: [{ row: 2, column: "quantity", before: "-7", after: "7" }],
  });
});
