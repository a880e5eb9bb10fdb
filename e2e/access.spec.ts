import type { Page } from "@playwright/test";
import { KIOSKO } from "@/test/server";
import { emailOf, PASSWORD, setUpAccounts, Visitor } from "@/test/team";
import { expect, expectAccessible, test } from "./support/fixtures";
import { signIn } from "./support/sign-in";

test.use({ person: null });

async function submit(page: Page, fields: Record<string, string>) {
  await page.waitForLoadState();
  await expectAccessible(page);
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
  await page.keyboard.press("Enter");
}

async function choose(page: Page, menu: string, item: string) {
  await page.getByRole("button", { name: menu }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

async function takeSecret(page: Page) {
  const secret = await page.getByRole("dialog").locator("pre").innerText();
  // The dialog opens on its Copy button, whose tooltip would be judged while it fades in.
  await expect(page.getByRole("button", { name: "Copy" })).toBeFocused();
  await page.getByRole("button", { name: "Done" }).focus();
  await expect(page.getByText("Copy", { exact: true })).toHaveCount(0);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Done" }).click();
  return secret;
}

test("with no accounts, a link from an alert leads through the token and back", async ({ page, lazaret }) => {
  await page.goto("/log?action=check");
  await expect(page.getByRole("navigation", { name: "Main" })).toBeHidden();
  await submit(page, { Token: "wrong" });
  await expect(page.getByText("That is not this server's token.")).toBeVisible();
  await submit(page, { Token: lazaret.token });
  await expect(page).toHaveURL("/log?action=check");
});

test("the link's holder becomes the first admin, and invites, promotes and removes a colleague", async ({
  page,
  context,
  browser,
  lazaret,
  watchConsole,
}) => {
  await signIn(context, lazaret, "owner");
  await page.goto("/");
  await choose(page, "Account: owner", "Set up accounts");
  await expect(page.getByLabel("Name")).toHaveValue("owner");
  await submit(page, { "E-mail address": emailOf("owner"), Password: "short" });
  await expect(page.getByText("A password has at least 12 characters.", { exact: true })).toBeVisible();
  await submit(page, { Password: PASSWORD });
  await expect(page).toHaveURL("/settings/people");
  expect((await lazaret.fetch("/me")).status).toBe(401);

  const name = "<b>night</b> shift";
  await page.getByRole("button", { name: "Invite" }).click();
  await page.getByRole("radio", { name: "Viewer Reads" }).check();
  await submit(page, { Name: name, "E-mail address": emailOf("night-shift") });
  const link = await takeSecret(page);
  await expect(page.getByRole("table", { name: "Invitations" })).toContainText(name);

  const theirs = await browser.newContext();
  watchConsole(theirs);
  const colleague = await theirs.newPage();
  await colleague.goto(link);
  await submit(colleague, { "New password": PASSWORD });
  await colleague.getByRole("button", { name: `Account: ${name}` }).click();
  await expect(colleague.getByRole("menuitem")).toHaveText(["API tokens", "Change password", "Sign out"]);
  await colleague.goto("about:blank");

  await page.reload();
  await expectAccessible(page);
  await choose(page, `Manage ${name}`, "Change role");
  await page.getByRole("radio", { name: "Reviewer" }).check();
  await page.getByRole("button", { name: "Change role" }).click();
  await expect(page.getByRole("row", { name })).toContainText("Reviewer");

  await choose(page, "Manage owner", "Remove");
  await page.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("owner is the last admin.")).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();

  await choose(page, `Manage ${name}`, "Reset password");
  await page.getByRole("button", { name: "Reset password" }).click();
  await colleague.goto(await takeSecret(page));
  await submit(colleague, { "New password": `${PASSWORD} again` });
  await expect(colleague.getByRole("button", { name: `Account: ${name}` })).toBeVisible();
  await colleague.goto("about:blank");

  await choose(page, `Manage ${name}`, "Remove");
  await page.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByRole("row", { name })).toHaveCount(0);
  await colleague.goto(lazaret.origin);
  await expect(colleague).toHaveURL(/\/sign-in$/);
  await theirs.close();
  await page.goto("/log");
  await expect(page.getByText(`Changed the role of ${name} from viewer to reviewer.`)).toBeVisible();
});

test("a link from an alert leads through sign-in and back; a password is changed; signing out", async ({
  page,
  lazaret,
  allowedErrors,
}) => {
  // The page's event stream may reconnect between the old session and the new.
  allowedErrors.push(/401.*\/api\/v1\/events/);
  await setUpAccounts(lazaret);
  const { run } = await lazaret.json("check", ...KIOSKO);
  await page.goto(`/runs/${run}?from=alert#checks`);
  await submit(page, { "E-mail address": emailOf("owner"), Password: "not the password" });
  await expect(page.getByText("The e-mail address or the password is wrong.")).toBeVisible();
  await submit(page, { Password: PASSWORD });
  await expect(page).toHaveURL(`/runs/${run}?from=alert#checks`);

  await choose(page, "Account: owner", "Change password");
  await submit(page, { "Current password": PASSWORD, "New password": `${PASSWORD} again` });
  await expect(page.getByText("Password changed")).toBeVisible();
  await choose(page, "Account: owner", "Sign out");
  await expect(page).toHaveURL("/sign-in");
  await page.goto("/sign-in?next=//other.example/");
  await submit(page, { "E-mail address": emailOf("owner"), Password: `${PASSWORD} again` });
  await expect(page).toHaveURL("/");
});

test("a reviewer makes a token, sees it once, and revokes it", async ({ page, context, lazaret, allowedErrors }) => {
  allowedErrors.push(/status of 403/);
  await signIn(context, lazaret, "night-shift", "reviewer");
  await page.goto("/settings/people");
  await expect(page.getByText("This page is for admins")).toBeVisible();
  await page.getByRole("link", { name: "Tokens" }).click();
  await expect(page.getByText("No tokens")).toBeVisible();
  await page.getByRole("button", { name: "New token" }).click();
  await expect(page.getByRole("radio")).toHaveCount(2);
  await page.getByLabel("Expires").selectOption("In 90 days");
  await submit(page, { Name: "Nightly orders" });
  const script = new Visitor(lazaret, await takeSecret(page));
  expect(await script.json("/api/v1/me")).toMatchObject({ name: "night-shift", role: "reviewer" });

  await page.reload();
  await expect(page.getByRole("row", { name: "Nightly orders" })).toContainText("in 89 days");
  expect(await page.content()).not.toContain(script.token);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Revoke Nightly orders" }).click();
  await page.getByRole("button", { name: "Revoke", exact: true }).click();
  await expect(page.getByText("No tokens")).toBeVisible();
  expect(await script.status("/api/v1/me")).toBe(401);
});
