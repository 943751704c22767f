import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { sanitize } from "../diagnostic/text.ts";
import { displayText } from "./source.ts";

const DIGEST_CHARACTERS = 16;
const ELLIPSIS_BYTES = 3;
const SHORT_FORM_BYTES = 128;

/** Bounds text to `limit` bytes. A digest of `whole` keeps different long texts apart. */
export function clip(text: string, limit: number, whole: string = text): string {
  if (text.length * 3 <= limit) return text;
  const bytes = utf8ToBytes(text);
  if (bytes.length <= limit) return text;
  let end = limit - DIGEST_CHARACTERS - ELLIPSIS_BYTES;
  while (((bytes[end] as number) & 0xc0) === 0x80) end--;
  const digest = bytesToHex(sha256(utf8ToBytes(whole))).slice(0, DIGEST_CHARACTERS);
  return `${displayText(bytes.subarray(0, end))}…${digest}`;
}

/** Users' text as it appears in the name of a probe, an origin or a candidate. */
export function shortForm(text: string): string {
  return clip(sanitize(text), SHORT_FORM_BYTES, text);
}
