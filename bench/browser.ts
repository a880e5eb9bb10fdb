import { join } from "node:path";
import { type BrowserContext, chromium, type Page } from "@playwright/test";
import { findChromium } from "@/e2e/support/chromium";
import { KIOSKO, type Lazaret } from "@/test/server";
import { type Line, median, milliseconds, quantile } from "./measure";
import { servingOrders } from "./review";

const SAMPLES = 20;
const CURSOR = "[role=grid] [role=row][aria-current] [role=rowheader]";

async function withBrowser<Result>(
  lazaret: Lazaret,
  use: (context: BrowserContext) => Promise<Result>,
): Promise<Result> {
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const context = await browser.newContext({ baseURL: lazaret.origin, viewport: { width: 1440, height: 900 } });
    await context.request.get(lazaret.link);
    await context.request.put("/api/v1/me/name", { data: { name: "benchmark" } });
    return await use(context);
  } finally {
    await browser.close();
    await lazaret.stop();
  }
}

/** Until the page can be worked: its rows are there, and it has a cursor. */
async function openReview(page: Page, run: string): Promise<void> {
  await page.goto(`/runs/${run}/review`, { waitUntil: "commit" });
  await page.waitForFunction((selector) => document.querySelector(selector), CURSOR);
}

/** From the key that confirms a decision to the end of the first frame in which the cursor has moved on. */
async function keypressToPaint(page: Page): Promise<number> {
  await page.keyboard.press("3");
  await page.getByRole("dialog").waitFor();
  await page.waitForTimeout(400);
  const timing = await page.evaluateHandle((selector) => {
    const before = document.querySelector(selector)?.textContent;
    const pressed = new Promise<Event>((heard) => addEventListener("keydown", heard, { once: true, capture: true }));
    const painted = pressed.then(async ({ timeStamp }) => {
      do await new Promise(requestAnimationFrame);
      while (document.querySelector(selector)?.textContent === before);
      await new Promise((afterPaint) => setTimeout(afterPaint));
      return performance.now() - timeStamp;
    });
    return { painted };
  }, CURSOR);
  await page.waitForTimeout(50);
  await page.keyboard.press("Enter");
  // Asking for the result at once would run Playwright's own script inside what is timed.
  await page.waitForTimeout(400);
  return timing.evaluate(({ painted }) => painted);
}

/** Review in headless Chromium, which shares the machine with the server. */
export async function* browser(folder: string): AsyncGenerator<Line> {
  const { lazaret, run } = await servingOrders(join(folder, "orders"), 10_000_000, 0.087);
  const kiosko: string = (await lazaret.json("check", ...KIOSKO)).run;
  yield ["In Chromium", "Median, ms", "p95, ms"];
  yield* await withBrowser(lazaret, async (context) => {
    const page = await context.newPage();
    const times = { small: [] as number[], large: [] as number[], keys: [] as number[] };
    await openReview(page, run);
    await page.waitForTimeout(5000);
    for (let turn = 0; turn < SAMPLES; turn++) {
      for (const [name, id] of [
        ["small", kiosko],
        ["large", run],
      ] as const) {
        await page.goto("about:blank");
        times[name].push(await milliseconds(() => openReview(page, id)));
        await page.waitForTimeout(300);
      }
    }
    await page.waitForTimeout(1000);
    for (let turn = 0; turn < 3 * SAMPLES; turn++) times.keys.push(await keypressToPaint(page));
    const line = (name: string, values: number[]): Line => [
      name,
      Math.round(median(values)),
      Math.round(quantile(values, 0.95)),
    ];
    return [
      line("Opening Review on 6 rows", times.small),
      line("Opening it on a million", times.large),
      line("Keypress to painted decision, among a million", times.keys),
    ];
  });
}

/** What a first visit to each page downloads. */
export async function* pages(folder: string): AsyncGenerator<Line> {
  const { lazaret, run } = await servingOrders(folder, 1000, 0.1);
  const paths = {
    Home: "/",
    Report: `/runs/${run}`,
    Review: `/runs/${run}/review`,
    Runbook: `/runs/${run}/runbook`,
    Explore: `/runs/${run}/explore`,
    Contract: "/datasets/orders/contract",
    Coverage: "/coverage",
    Log: "/log",
  };
  yield ["Page", "JavaScript, kB as sent"];
  yield* await withBrowser(lazaret, async (context) => {
    const lines: Line[] = [];
    for (const [name, path] of Object.entries(paths)) {
      const page = await context.newPage();
      await page.goto(path);
      await page.waitForTimeout(1500);
      const bytes = await page.evaluate(() =>
        (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
          .filter((entry) => entry.name.endsWith(".js"))
          .reduce((sum, entry) => sum + entry.encodedBodySize, 0),
      );
      lines.push([name, Math.round(bytes / 1000)]);
      await page.close();
    }
    return lines;
  });
}
