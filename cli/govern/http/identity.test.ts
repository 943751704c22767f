import { expect, test } from "bun:test";
import { createLocalJWKSet, exportJWK, generateKeyPair } from "jose";
import { folderWith } from "../../argv/testing/run.ts";
import { readKeys } from "../setup/keys.ts";
import { HTTP, KEYS, tokenWith } from "../testing/process.ts";
import { authenticator } from "./identity.ts";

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
