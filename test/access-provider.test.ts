import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { serving } from "./serving";
import { emailOf, setUpAccounts, Visitor } from "./team";

// e2e/ signs in with a real provider. This one is made up, to answer in the ways that others are documented to.

const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const encoded = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");

function signed(claims: object) {
  const text = `${encoded({ alg: "RS256", kid: "1" })}.${encoded(claims)}`;
  return `${text}.${sign("sha256", Buffer.from(text), privateKey).toString("base64url")}`;
}

async function withProvider() {
  const answers = { "/keys": { keys: [{ ...publicKey.export({ format: "jwk" }), kid: "1" }] } };
  const server = createServer(({ url = "" }, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answers[url])),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const configuration = {
    issuer,
    authorization_endpoint: `${issuer}/authorize`,
    token_endpoint: `${issuer}/token`,
    userinfo_endpoint: `${issuer}/userinfo`,
    jwks_uri: `${issuer}/keys`,
    id_token_signing_alg_values_supported: ["RS256"],
  };
  answers["/.well-known/openid-configuration"] = configuration;
  const lazaret = await serving({
    LAZARET_OIDC_ISSUER: issuer,
    LAZARET_OIDC_CLIENT_ID: "lazaret",
    LAZARET_OIDC_CLIENT_SECRET: "s3cr3t",
  });
  await setUpAccounts(lazaret);

  async function getsIn(inToken: object | null, inUserInfo: object) {
    const visitor = new Visitor(lazaret);
    const { searchParams } = new URL((await visitor.fetch("/api/auth/provider")).headers.get("location"));
    const iat = Math.floor(Date.now() / 1000);
    const claims = { iss: issuer, aud: "lazaret", sub: "1", iat, exp: iat + 600, nonce: searchParams.get("nonce") };
    const id_token = inToken ? signed({ ...claims, ...inToken }) : undefined;
    answers["/token"] = { access_token: "a", token_type: "Bearer", id_token };
    answers["/userinfo"] = { sub: "1", ...inUserInfo };
    await visitor.fetch(`/api/auth/callback/oidc?code=c&state=${searchParams.get("state")}`);
    return (await visitor.status("/api/v1/me")) === 200;
  }
  return { lazaret, configuration, getsIn };
}

test("an address is verified by the ID token or by UserInfo, and both must be about one person", async () => {
  const { getsIn } = await withProvider();
  const email = emailOf("owner");
  const verified = { email, email_verified: true };
  expect(await getsIn({ email }, verified), "Okta").toBe(true);
  expect(await getsIn({ email, xms_edov: true }, { email }), "Entra ID").toBe(true);
  expect(await getsIn({ email, xms_edov: "1" }, { email }), "Entra ID, as text").toBe(true);
  expect(await getsIn({ email, xms_edov: "0" }, { email })).toBe(false);
  expect(await getsIn({ email, xms_edov: false }, { email })).toBe(false);
  expect(await getsIn({ email, email_verified: "false" }, verified)).toBe(false);
  expect(await getsIn({ email }, { email })).toBe(false);
  expect(await getsIn({ email }, { ...verified, sub: "2" })).toBe(false);
  expect(await getsIn({ ...verified, aud: "another" }, verified)).toBe(false);
  expect(await getsIn(null, verified), "no ID token").toBe(false);
}, 60_000);

test("a provider that names another issuer is not used", async () => {
  const { lazaret, configuration } = await withProvider();
  configuration.issuer += "/another-tenant";
  expect((await new Visitor(lazaret).fetch("/api/auth/provider")).headers.get("location")).toContain(
    "error=unreachable",
  );
  await expect.poll(() => lazaret.log).toContain("is not LAZARET_OIDC_ISSUER");
}, 60_000);
