import { createPublicKey } from "node:crypto";
import { resolve } from "node:path";
import type { JSONWebKeySet } from "jose";
import { EXIT, ok, type Result, recode, refuse } from "../../diagnostic/result.ts";
import { quotePath } from "../../diagnostic/text.ts";
import { MIB } from "../../json/limits.ts";
import { readSavedJson } from "../../json/read.ts";
import { isArray, isObject, type Json, member } from "../../json/value.ts";
import { readRegularFile } from "../../project/read-file.ts";
import type { HttpEntry } from "./shape.ts";

function isPublicKey(key: Json): boolean {
  try {
    return isObject(key) && key.d === undefined && createPublicKey({ key, format: "jwk" }) !== undefined;
  } catch {
    return false;
  }
}

export function readKeys(root: string, { jwksFile }: HttpEntry): Result<JSONWebKeySet> {
  const source = readRegularFile(resolve(root, jwksFile), jwksFile, MIB);
  if (!source.ok) return recode(source, "GOVERN-JWKS");
  const parsed = readSavedJson(source.value);
  // The place of a syntax error would show a line of what may be a private key.
  if (!parsed.ok)
    return refuse("GOVERN-JWKS", EXIT.malformed, `${quotePath(jwksFile)} is not JSON: ${parsed.refusal.message}`);
  const keys = member(parsed.value, "keys");
  if (isArray(keys) && keys.length > 0 && keys.every(isPublicKey)) return ok({ keys } as JSONWebKeySet);
  return refuse(
    "GOVERN-JWKS",
    EXIT.failed,
    `${quotePath(jwksFile)} must be {"keys": […]}, with public keys and no others`,
  );
}
