import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { Lazaret } from "@/test/server";
import { signIn } from "./sign-in";

export { expect };

interface Fixtures {
  /** Whom `page` is signed in as; null for nobody. Set it with `test.use`. */
  person: string | null;
  /** The server's environment. Set it with `test.use`. */
  serverEnv: Record<string, string>;
  /** A folder for the test's own files. */
  folder: string;
  /** A server on a fresh workspace. */
  lazaret: Lazaret;
  /** Push a pattern to allow the console errors that match it. Any other fails the test. */
  allowedErrors: RegExp[];
  watchConsole(context: BrowserContext): void;
  /** Another browser, signed in under another name. */
  colleague(name: string): Promise<Page>;
}

// Chromium logs each refusal that a screen goes on to show, and each request that a restart cuts off.
const NOT_OF_THE_PAGE = /^Failed to load resource: (net::ERR_|the server responded with a status of (400|409|413))/;

export const test = base.extend<Fixtures>({
  person: ["night-shift", { option: true }],
  serverEnv: [{}, { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  folder: async ({}, provide) => {
    const folder = await mkdtemp(join(tmpdir(), "lazaret-e2e-"));
    await provide(folder);
    await rm(folder, { recursive: true, force: true });
  },

  lazaret: async ({ folder, serverEnv }, provide, info) => {
    const lazaret = await new Lazaret(join(folder, "workspace"), serverEnv).start();
    await provide(lazaret);
    await lazaret.stop("SIGKILL");
    if (info.status !== info.expectedStatus) {
      await info.attach("server errors", { body: lazaret.log.replace(/^{"level":"info".*\n/gm, "") });
    }
  },

  baseURL: ({ lazaret }, provide) => provide(lazaret.origin),

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  allowedErrors: ({}, provide) => provide([NOT_OF_THE_PAGE]),

  watchConsole: async ({ allowedErrors }, provide) => {
    const errors: string[] = [];
    await provide((context) => {
      context.on("weberror", (thrown) => errors.push(String(thrown.error())));
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(`${message.text()} (${message.location().url})`);
      });
    });
    const unexpected = errors.filter((error) => !allowedErrors.some((allowed) => allowed.test(error)));
    expect(unexpected, "console errors").toEqual([]);
  },

  context: async ({ context, lazaret, person, watchConsole }, provide) => {
    watchConsole(context);
    if (person !== null) await signIn(context, lazaret, person);
    await provide(context);
  },

  colleague: async ({ browser, lazaret, watchConsole }, provide) => {
    const contexts: BrowserContext[] = [];
    await provide(async (name) => {
      const context = await browser.newContext({ baseURL: lazaret.origin });
      contexts.push(context);
      watchConsole(context);
      await signIn(context, lazaret, name);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

/** No serious or critical axe finding on the page as it stands. */
export async function expectAccessible(page: Page) {
  // A toast can begin to fade during the scan. A finding that lasts fails every try.
  await expect(async () => {
    // Text that is still fading in would fail on contrast.
    await page.waitForFunction(() =>
      document
        .getAnimations()
        .every(({ playState, effect }) => playState !== "running" || effect?.getTiming().iterations === Infinity),
    );
    const { violations } = await new AxeBuilder({ page }).analyze();
    const grave = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      grave.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`)),
    ).toEqual([]);
  }).toPass({ timeout: 45_000 });
}
