import type { FileChooser, Page } from "@playwright/test";

export const createTextFile = (name: string, text: string) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

export async function chooseFiles(page: Page, button: string, files: Parameters<FileChooser["setFiles"]>[0]) {
  const fileChooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: button, exact: true }).click();
  await (await fileChooser).setFiles(files);
}
