import { readFileSync } from "node:fs";
import { join } from "node:path";
import { emailOf, inviteLink, PASSWORD, setUpAccounts } from "@/test/team";
import { test as base, expect, expectAccessible } from "./support/fixtures";
import { TestProvider } from "./support/provider";

const test = base.extend<{ provider: TestProvider }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  provider: async ({}, provide) => {
    const provider = await new TestProvider().start();
    await provide(provider);
    provider.stop();
  },
  serverEnv: ({ provider }, provide) => provide(provider.env),
});

test.use({ person: null });

test("only an invited person with a verified address gets in through the provider", async ({
  page,
  context,
  lazaret,
  provider,
  allowedErrors,
}) => {
  // A page that is still open when its session ends asks for events once more.
  allowedErrors.push(/401.*\/api\/v1\/events/);
  provider.admit(lazaret.origin);
  await setUpAccounts(lazaret);
  const link = await inviteLink(lazaret, "night-shift", "reviewer");
  const arrive = async (sub: string, email: string, email_verified?: boolean) => {
    provider.account = { sub, email, email_verified };
    await context.clearCookies();
    await page.goto("/log?actor=owner&action=join");
    await page.getByRole("link", { name: "Continue with Example ID" }).click();
  };

  await arrive("1", emailOf("stranger"), true);
  await expect(page.getByText("no account and no open invitation")).toBeVisible();
  await expectAccessible(page);
  for (const [name, verified] of [
    ["night-shift", false],
    ["night-shift", undefined],
    ["owner", false],
  ] as const) {
    await arrive("1", emailOf(name), verified);
    await expect(page.getByText("did not give a verified e-mail address")).toBeVisible();
  }
  expect(await lazaret.api("/people")).toHaveLength(1);

  for (let visit = 0; visit < 2; visit++) {
    await arrive("2", "Night-Shift@example.org", true);
    await expect(page).toHaveURL("/log?actor=owner&action=join");
    expect(await (await page.request.get("/api/v1/me")).json()).toMatchObject({
      name: "night-shift",
      role: "reviewer",
    });
  }
  await page.goto(link);
  await expect(page.getByRole("heading", { name: "This link no longer works" })).toBeVisible();
  const stored = ["ledger.sqlite", "ledger.sqlite-wal"].map((file) => readFileSync(join(lazaret.workspace, file)));
  expect(Buffer.concat(stored).includes("eyJhbGci"), "an ID token is kept").toBe(false);

  await lazaret.api(`/people/${emailOf("night-shift")}`, { method: "DELETE" });
  await arrive("2", emailOf("night-shift"), true);
  await expect(page.getByText("no account and no open invitation")).toBeVisible();
});

test("while the provider is down passwords work, and it is found again without a restart", async ({
  page,
  context,
  lazaret,
  provider,
}) => {
  await setUpAccounts(lazaret);
  const button = page.getByRole("link", { name: "Continue with Example ID" });
  await page.goto("/");
  await button.click();
  await expect(page.getByText("The provider could not be reached.")).toBeVisible();
  await page.getByLabel("E-mail address").fill(emailOf("owner"));
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Account: owner" })).toBeVisible();

  provider.admit(lazaret.origin);
  provider.account = { sub: "1", email: emailOf("owner"), email_verified: true };
  await context.clearCookies();
  await page.goto("/api/auth/callback/oidc?code=made-up&state=made-up");
  await expect(page.getByText("Signing in with the provider failed.")).toBeVisible();
  await button.click();
  await expect(page.getByRole("button", { name: "Account: owner" })).toBeVisible();
});
