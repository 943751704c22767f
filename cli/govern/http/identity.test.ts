import { afterEach, expect, setSystemTime, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createLocalJWKSet, exportJWK, generateKeyPair, SignJWT } from "jose";
import { folderWith } from "../../argv/testing/run.ts";
import { readKeys } from "../setup/keys.ts";
import { HTTP, KEYS, now, tokenWith } from "../testing/process.ts";
import { authenticator, issuerKeys } from "./identity.ts";

const other = await generateKeyPair("ES256", { extractable: true });

test("a token that names no key is tried against each, and still held to its claims", async () => {
  const authenticate = authenticator(
    HTTP,
    createLocalJWKSet({ keys: [await exportJWK(other.publicKey), ...KEYS.keys] }),
  );
  const ask = async (...token) =>
    authenticate("POST", new Headers({ authorization: `Bearer ${await tokenWith(...token)}` }));
  expect(await ask()).toEqual({ subject: "agent", authority: "medium" });
  expect((await ask({ aud: "elsewhere" })).error).toBe("invalid_token");
  expect((await ask({}, (await generateKeyPair("ES256")).privateKey)).error).toBe("invalid_token");
});

test("a key that cannot be used is named by its place", async () => {
  const faultOf = (key) => readKeys(folderWith({ "keys.json": { keys: [...KEYS.keys, key] } }), HTTP).refusal.message;
  expect(faultOf(await exportJWK(other.privateKey))).toContain("/keys/1 is a private or shared key");
  expect(faultOf({ kty: "EC" })).toContain("/keys/1 is not a whole");
});

afterEach(() => setSystemTime());

/** Gives a token's authority, or the error that it is refused with. */
function verifier(http, root = folderWith({ "keys.json": KEYS })) {
  const authenticate = authenticator(http, issuerKeys(root, http).value);
  return async (token) => {
    const answer = await authenticate("POST", new Headers({ authorization: `Bearer ${await token}` }));
    return answer.error ?? answer.authority;
  };
}

test.each([
  [() => ({ exp: now() - 10 }), "medium"],
  [() => ({ exp: now() - 61 }), "invalid_token"],
  [() => ({ nbf: now() + 50 }), "medium"],
  [() => ({ scp: "a jpack:high" }), "high"],
  [() => ({ scp: ["a", "jpack:sovereign"] }), "sovereign"],
  [() => ({ scope: "a", scp: ["jpack:high"] }), "medium"],
])("the claims %p give %s", async (claims, expected) => {
  expect(await verifier(HTTP)(tokenWith(claims()))).toBe(expected);
});

test("`audience` takes the place of the resource, and `typ` is then required", async () => {
  const root = folderWith({ "keys.json": { keys: [await exportJWK(other.publicKey)] } });
  const verify = verifier({ ...HTTP, audience: "api://tools", typ: "at+jwt" }, root);
  const token = (aud, typ) =>
    new SignJWT({ iss: HTTP.issuer, aud, sub: "a", exp: now() + 600 })
      .setProtectedHeader({ alg: "ES256", typ })
      .sign(other.privateKey);
  expect(await verify(token("api://tools", "application/at+JWT"))).toBe("medium");
  for (const wrong of [token(HTTP.resource, "at+jwt"), token("api://tools", "JWT"), token("api://tools")])
    expect(await verify(wrong)).toBe("invalid_token");
});

test.each(["file", "address"])(
  "keys in a %s are rotated without a restart, and broken ones admit nobody",
  async (place) => {
    const root = folderWith({ "keys.json": KEYS });
    const path = join(root, "keys.json");
    using issuer = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(Bun.file(path)) });
    const verify = verifier(place === "file" ? HTTP : { ...HTTP, jwksFile: undefined, jwksUri: issuer.url.href }, root);
    const both = async () => [await verify(tokenWith()), await verify(tokenWith({}, other.privateKey))];
    const publish = (text) => {
      writeFileSync(path, text);
      setSystemTime(Date.now() + 11 * 60_000);
    };
    expect(await both()).toEqual(["medium", "invalid_token"]);
    publish(JSON.stringify({ keys: [await exportJWK(other.publicKey)] }));
    expect(await both()).toEqual(["invalid_token", "medium"]);
    publish("{");
    expect(await both()).toEqual(["invalid_token", "invalid_token"]);
  },
);
