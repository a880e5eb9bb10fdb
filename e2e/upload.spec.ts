import { readFileSync } from "node:fs";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { example, KIOSKO } from "@/test/server";
import { expect, expectAccessible, test } from "./support/fixtures";
import { chooseFiles, createTextFile } from "./support/upload";

const ORDERS = example("kiosko/orders_2026-08-14.csv");

test("a file, its contract and its reference become a run, and the same file again is a repeat", async ({ page }) => {
  await page.goto("/");
  await expectAccessible(page);
  await chooseFiles(page, "Choose a file", [ORDERS, example("kiosko/contract.yaml")]);
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page.getByText("Needs dim_product.csv")).toBeVisible();
  await expect(page.getByRole("button", { name: "Save and check the file" })).toBeDisabled();
  await chooseFiles(page, "Upload dim_product", example("kiosko/dim_product.csv"));
  await expect(page.getByText("No mistakes")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save and check the file" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("6 of 12 rows quarantined.");
  const report = page.url();

  await page.getByRole("link", { name: "Home" }).click();
  await expect(page.getByRole("link", { name: "6 open rows of orders" })).toBeVisible();
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "orders_again.csv"));
      return transfer;
    },
    readFileSync(ORDERS, "utf8"),
  );
  await page.dispatchEvent("body", "dragenter", { dataTransfer });
  await expect(page.getByText("Drop to check")).toBeVisible();
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await expect(page.getByRole("combobox", { name: "Dataset" })).toHaveValue("orders");
  await page.getByRole("button", { name: "Check the file" }).click();
  await expect(page.getByText("This file was checked before")).toBeVisible();
  await expect(page).toHaveURL(report);
});

test("a file with no dataset gets a drafted contract, after its dates are settled", async ({ page, lazaret }) => {
  let sent = 0;
  page.on("request", (request) => {
    if (request.url().endsWith("/uploads")) sent++;
  });
  const kept = () =>
    readdir(join(lazaret.workspace, "scratch"), { recursive: true }).then((paths) =>
      paths.filter((path) => path.endsWith("upload")),
    );
  await page.goto("/");
  await chooseFiles(
    page,
    "Choose a file",
    createTextFile("Café visits.csv", "id,day\n1,03/04/2026\n2,05/06/2026\n3,07/08/2026\n"),
  );
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByRole("radio", { name: /%d\/%m\/%Y/ }).check();
  await page.getByRole("button", { name: "Read it this way" }).click();
  await expect(page.getByRole("textbox", { name: "Contract" })).toContainText("%d/%m/%Y");
  await page.getByRole("button", { name: "Save and check the file" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("3 rows, none quarantined.");
  expect(sent).toBe(1);
  await expect.poll(kept).toEqual([]);
  const [{ dataset }] = await lazaret.json("runs");
  await page.getByRole("navigation", { name: "Breadcrumbs" }).getByRole("link").first().click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(dataset);
});

test("two readings are both shown, and the choice is saved to the contract", async ({ page, lazaret }) => {
  const path = "/datasets/Caf%C3%A9%20visits/contract";
  await lazaret.api(path, {
    method: "PUT",
    json: { text: "dataset: Café visits\ncolumns:\n  day: date # of the visit\n", based_on: 0 },
  });
  await page.goto("/datasets/Caf%C3%A9%20visits");
  await chooseFiles(page, "Check a file", createTextFile("april.csv", "day\n03/04/2026\n05/04/2026\n"));
  await page.getByRole("button", { name: "Check the file" }).click();
  await expect(page.getByRole("group", { name: "Readings" }).locator("pre")).toHaveCount(2);
  await expect(page.getByRole("button", { name: "Read it this way" })).toBeDisabled();
  await expectAccessible(page);
  // The server forgets the file, so the page has to send it again.
  await lazaret.restart();
  await page.getByRole("radio", { name: /%d\/%m\/%Y/ }).check();
  await page.getByRole("button", { name: "Read it this way" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("2 rows, none quarantined.");
  expect(await lazaret.api(path)).toMatchObject({
    version: 2,
    text: expect.stringMatching(/format: "%d\/%m\/%Y" } # of the visit/),
  });
});

test("a bad contract and an unreadable file each get their sentence, and leave no run", async ({ page, lazaret }) => {
  await page.goto("/");
  await chooseFiles(page, "Choose a file", [
    createTextFile("empty.csv", ""),
    createTextFile("c.yaml", "dataset: a\ncolumns:\n  id: { type: string, requird: true }\n"),
  ]);
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page.getByRole("list", { name: "Mistakes" })).toContainText(/Line 3.*requird.*required/);
  await page.getByRole("textbox", { name: "Contract" }).fill("dataset: a\ncolumns:\n  id: string\n");
  await page.getByRole("button", { name: "Save and check the file" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/empty\.csv is empty/);
  expect(await lazaret.json("runs")).toEqual([]);
});

test("an upload shows its progress, and cancelling it leaves nothing", async ({ page, lazaret, folder, context }) => {
  await lazaret.json("check", ...KIOSKO);
  const big = join(folder, "orders_big.csv");
  await writeFile(big, readFileSync(ORDERS, "utf8").repeat(20_000));
  await page.goto("/");
  await chooseFiles(page, "Check a file", big);
  const network = await context.newCDPSession(page);
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", {
    offline: false,
    latency: 0,
    downloadThroughput: -1,
    uploadThroughput: 200_000,
  });
  await page.getByRole("button", { name: "Check the file" }).click();
  await expect(page.getByRole("progressbar", { name: "Uploading" })).toHaveAttribute("aria-valuenow", /^0\.\d+/);
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("button", { name: "Check the file" })).toBeVisible();
  await expect.poll(() => readdir(join(lazaret.workspace, "scratch"))).toEqual([]);
  expect(await lazaret.json("runs")).toHaveLength(1);
});

test("a corrected file replaces a run", async ({ page, lazaret }) => {
  const { run } = await lazaret.json("check", ...KIOSKO);
  await page.goto(`/runs/${run}`);
  await chooseFiles(
    page,
    "Replace file",
    createTextFile("orders_resent.csv", readFileSync(ORDERS, "utf8").replace("P099", "P002")),
  );
  await expect(page.getByRole("combobox", { name: "Replaces" })).toHaveValue(run);
  await page.getByRole("button", { name: "Check the file" }).click();
  await page.getByRole("button", { name: "Record the run" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("5 of 12 rows quarantined.");
  await page.getByRole("link", { name: "Replaces an earlier run" }).click();
  await expect(page.getByText("This run has been replaced")).toBeVisible();
  await page.getByRole("link", { name: "Home" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("5 rows are waiting for a decision.");
});

test("two readings of a reference are offered too", async ({ page }) => {
  await page.goto("/");
  await chooseFiles(page, "Choose a file", [
    createTextFile("d.csv", "day\n2026-04-03\n"),
    createTextFile("days.csv", "d\n03/04/2026\n"),
    createTextFile(
      "c.yaml",
      "dataset: a\nreferences: { days: days.csv }\ncolumns: { day: { type: date, references: days.d } }",
    ),
  ]);
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByRole("button", { name: "Save and check the file" }).click();
  await page.getByRole("radio", { name: /%d\/%m\/%Y/ }).check();
  await page.getByRole("button", { name: "Read it this way" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("1 row, none quarantined.");
});

test("an uncertain header is chosen from the first rows of the file", async ({ page }, testInfo) => {
  const content =
    "Station,Level,Flow,Checked\nPlace,Metres,Litres,Day\nAire,1.5,20,2026-08-13\nOuse,2.5,31,2026-08-14\n";
  await page.goto("/");
  await chooseFiles(page, "Choose a file", createTextFile("gauges.csv", content));
  await page.getByRole("button", { name: "Continue" }).click();
  await expect(page.getByRole("radio", { name: "Row 2" })).toBeChecked();
  await expect(page.getByRole("table", { name: "First rows" })).toContainText("Ouse");
  await page.getByRole("radio", { name: "Row 1" }).check();
  await expectAccessible(page);
  for (const width of [1440, 390]) {
    await page.setViewportSize({ width, height: 900 });
    await expect(page.getByRole("button", { name: "Draft the contract" })).toBeInViewport({ ratio: 1 });
    await page.screenshot({ path: testInfo.outputPath(`header-${width}.png`) });
  }
  await page.getByRole("button", { name: "Draft the contract" }).click();
  await expect(page.getByRole("textbox", { name: "Contract" })).toContainText("header_row: 1");
  await page.getByRole("button", { name: "Save and check the file" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("1 of 3 rows quarantined.");
});
