// A pack's detached signature. It is over the file's exact bytes, so it is checked before the pack is read.

import { type CodeAfter, EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quote, quotePath } from "../core/diagnostic/text.ts";
import { readJson } from "../core/json/read.ts";
import type { Source } from "../core/json/source.ts";
import { isObject, textMember } from "../core/json/value.ts";
import { digestOf } from "../host/digest.ts";
import { DIGEST } from "./chain.ts";
import { type PublicKey, publicKeyOf, SIGNATURE_HEX, type SigningKey } from "./keys.ts";

export const SIGNATURE_BYTES = 4096;
export const SIGNATURE_VERSION = "1.0.0";
export const ALGORITHM = "ed25519";

const MEMBERS = ["algorithm", "packDigest", "publicKey", "signature", "signatureVersion"];
const BACKSLASH = 0x5c;

function messageFor(packDigest: string): string {
  const signed = JSON.stringify({ packDigest, signatureVersion: SIGNATURE_VERSION });
  return `judgment-pack-runtime/pack-signature/1:${signed}`;
}

export function signatureText(key: SigningKey, pack: Source): string {
  const packDigest = digestOf(pack.bytes);
  const signature = key.sign(messageFor(packDigest));
  const publicKey = key.publicKey.hex;
  const members = { algorithm: ALGORITHM, packDigest, publicKey, signature, signatureVersion: SIGNATURE_VERSION };
  return `${JSON.stringify(members)}\n`;
}

export interface PackSignature {
  readonly name: string;
  readonly packDigest: string;
  /** Only what the file says. It is never trusted. */
  readonly publicKey: PublicKey;
  readonly signature: string;
}

export function signatureRefusal(
  code: CodeAfter<"PACK-SIGNATURE">,
  name: string,
  what: string,
  hint?: string,
): Failure {
  return refuse(`PACK-SIGNATURE-${code}`, EXIT.failed, `the signature ${quotePath(name)} ${what}`, { hint });
}

export function readPackSignature(source: Source): Result<PackSignature> {
  const { name, bytes } = source;
  const fail = (code: CodeAfter<"PACK-SIGNATURE">, what: string): Failure => signatureRefusal(code, name, what);
  if (bytes.includes(BACKSLASH)) return fail("MALFORMED", "holds a backslash, which none of its members needs");
  const parsed = readJson(source);
  if (!parsed.ok && parsed.kind === "duplicate") return fail("DUPLICATE-MEMBER", "gives a member twice");
  if (!parsed.ok || !isObject(parsed.value)) return fail("MALFORMED", "is not one JSON object");
  const members = parsed.value;
  // A later version may have other members, and should be named as what it is.
  if (Object.hasOwn(members, "signatureVersion") && members.signatureVersion !== SIGNATURE_VERSION) {
    return fail("VERSION", `is not of signatureVersion "${SIGNATURE_VERSION}"`);
  }
  const unknown = Object.keys(members).find((member) => !MEMBERS.includes(member));
  if (unknown !== undefined) return fail("UNKNOWN-MEMBER", `has the unknown member ${quote(unknown)}`);
  const missing = MEMBERS.find((member) => !Object.hasOwn(members, member));
  if (missing) return fail("MISSING-MEMBER", `lacks the member ${quote(missing)}`);
  if (members.algorithm !== ALGORITHM) return fail("ALGORITHM", `is not of the algorithm "${ALGORITHM}"`);
  const publicKey = publicKeyOf(textMember(members, "publicKey"));
  if (!publicKey) return fail("PUBLIC-KEY", "has a `publicKey` that is no sound key in 64 lower-case hex digits");
  const packDigest = textMember(members, "packDigest");
  if (!DIGEST.test(packDigest)) return fail("PACK-DIGEST", "has a `packDigest` that is no SHA-256 digest");
  const signature = textMember(members, "signature");
  if (!SIGNATURE_HEX.test(signature)) return fail("VALUE", "has a `signature` that is not 128 lower-case hex digits");
  return ok({ name, packDigest, publicKey, signature });
}

/** The plainer reasons come first. */
export function signatureFault(signed: PackSignature, expected: PublicKey, pack: Source): Failure | undefined {
  const { name, packDigest, publicKey, signature } = signed;
  if (publicKey.hex !== expected.hex) {
    return signatureRefusal("UNEXPECTED-KEY", name, `is by key ${publicKey.id}, not by ${expected.id}`);
  }
  if (packDigest !== digestOf(pack.bytes)) {
    const hint = "the pack has changed since it was signed, if only in its line endings";
    return signatureRefusal("DIGEST-MISMATCH", name, `is of other bytes than ${quotePath(pack.name)}`, hint);
  }
  if (expected.verifies(messageFor(packDigest), signature)) return undefined;
  return signatureRefusal("INVALID", name, "does not verify");
}
