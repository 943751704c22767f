import { createPublicKey } from "node:crypto";
import { resolve } from "node:path";
import type { JSONWebKeySet } from "jose";
import { EXIT, ok, type Result, recode, refuse } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { MIB } from "../../core/json/limits.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { isArray, isObject, type Json, member } from "../../core/json/value.ts";
import { readRegularFile } from "../../host/read-file.ts";
import type { HttpEntry } from "./shape.ts";

function keyFault(key: Json, index: number): string[] {
  if (member(key, "d") !== undefined || member(key, "k") !== undefined)
    return [`/keys/${index} is a private or shared key, and only public keys belong here`];
  try {
    if (isObject(key) && createPublicKey({ key, format: "jwk" })) return [];
  } catch {
    // The cause may repeat part of the key.
  }
  return [`/keys/${index} is not a whole RSA, EC or OKP key`];
}

/** Keys at a `jwksUri` are fetched only when a token needs them, so here there are none. */
export function readKeys(root: string, { jwksFile }: HttpEntry): Result<JSONWebKeySet> {
  if (jwksFile === undefined) return ok({ keys: [] });
  const source = readRegularFile(resolve(root, jwksFile), jwksFile, MIB);
  if (!source.ok) return recode(source, "GOVERN-JWKS");
  const parsed = readSavedJson(source.value);
  // The place of a syntax error would show a line of what may be a private key.
  if (!parsed.ok)
    return refuse("GOVERN-JWKS", EXIT.malformed, `${quotePath(jwksFile)} is not JSON: ${parsed.refusal.message}`);
  const keys = member(parsed.value, "keys");
  const [fault] = isArray(keys) && keys.length > 0 ? keys.flatMap(keyFault) : ['there must be a list {"keys": […]}'];
  if (fault) return refuse("GOVERN-JWKS", EXIT.failed, `in ${quotePath(jwksFile)}, ${fault}`);
  return ok({ keys } as JSONWebKeySet);
}
