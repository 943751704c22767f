import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

/** Below this, hashing in JavaScript costs less than loading the platform's crypto module. */
const SMALL = 16_384;
const known = new WeakMap<Uint8Array, string>();

export function sha256Hex(bytes: Uint8Array): string {
  const native = bytes.length < SMALL ? undefined : process.getBuiltinModule?.("node:crypto");
  const hex = known.get(bytes) ?? native?.createHash("sha256").update(bytes).digest("hex") ?? bytesToHex(sha256(bytes));
  known.set(bytes, hex);
  return hex;
}

export function digestOf(bytes: Uint8Array): string {
  return `sha256:${sha256Hex(bytes)}`;
}
