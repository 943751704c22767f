import { resolve } from "node:path";
import { type PublicKey, readSigningKey } from "../audit/keys.ts";
import {
  ALGORITHM,
  readPackSignature,
  SIGNATURE_BYTES,
  SIGNATURE_VERSION,
  signatureFault,
  signatureRefusal,
  signatureText,
} from "../audit/pack-signature.ts";
import { exists } from "../audit/trail-file.ts";
import type { Diagnostic } from "../core/diagnostic/diagnostic.ts";
import { EXIT, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import type { Source } from "../core/json/source.ts";
import type { Validation } from "../core/pack/validation.ts";
import { digestOf } from "../host/digest.ts";
import { isOversized } from "../host/read-file.ts";
import { writeNewFile } from "../host/write-file.ts";
import { documentsFault, readNamedFile } from "./documents.ts";
import { loadPackFrom } from "./load.ts";
import { publicKeyIn } from "./signing.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

export interface PackSignatureReport {
  readonly status: "signed" | "valid" | "pack-invalid" | "pack-unsupported";
  readonly packPath: string;
  readonly packDigest: string;
  readonly specVersion: string;
  readonly signaturePath: string;
  readonly signatureVersion: string;
  readonly algorithm: string;
  readonly publicKey: string;
  readonly keyId: string;
  /** What is wrong with a pack whose signature holds. */
  readonly diagnostics?: readonly Diagnostic[] | undefined;
}

function signatureMembers({ source, specVersion }: LoadedPack, signaturePath: string, { hex, id }: PublicKey) {
  return {
    packPath: source.name,
    packDigest: digestOf(source.bytes),
    specVersion,
    signaturePath,
    signatureVersion: SIGNATURE_VERSION,
    algorithm: ALGORITHM,
    publicKey: hex,
    keyId: id,
  };
}

/** An extension that the pack requires is its caller's to support, and is not held against it here. */
function statusOf({ pack, status }: Validation): Validation["status"] {
  return pack ? "valid" : status;
}

export interface SignPackOptions {
  readonly pack: string;
  readonly key: string;
  readonly publicKey: string | undefined;
  readonly output: string | undefined;
}

export async function signPack(
  input: SignPackOptions,
  workspace: Workspace<"new-file">,
): Promise<Result<Answer<PackSignatureReport>>> {
  const path = input.output ?? `${input.pack}.sig.json`;
  if (path === "-") return refuse("INVOCATION-OUTPUT", EXIT.malformed, "a signature is written to a file");
  const source = documentsFault([{ path }]) ?? readNamedFile(workspace, input.pack, DOCUMENT_BYTES, "a pack to sign");
  if (!source.ok) return source;
  const expected = input.publicKey === undefined ? ok(undefined) : publicKeyIn(workspace, input.publicKey);
  if (!expected.ok) return expected;
  const key = readSigningKey(input.key, { expected: expected.value?.hex });
  if (!key.ok) return key;

  const loaded = await loadPackFrom(source.value);
  if (!loaded.validation.ok) return recode(loaded.validation, "PACK-SIGNATURE-PACK-NOT-VALID", EXIT.failed);
  const status = statusOf(loaded.validation.value);
  if (status !== "valid") {
    const causes = loaded.validation.value.diagnostics;
    const message = `the pack is ${status}, and was not signed: ${causes[0]?.message}`;
    const exit = status === "invalid" ? EXIT.failed : EXIT.unsupported;
    return refuse("PACK-SIGNATURE-PACK-NOT-VALID", exit, message, { location: causes[0]?.location, causes });
  }
  const { cwd, permit } = workspace;
  if (exists({ path: resolve(cwd, path), name: path })) {
    const message = `${quotePath(path)} already exists, and a signature is never replaced`;
    return refuse("PACK-SIGNATURE-EXISTS", EXIT.io, message, { hint: "remove it, or name another file with --output" });
  }
  const text = signatureText(key.value, source.value);
  const written = writeNewFile(permit, { cwd, path, text, code: "PACK-SIGNATURE-WRITE" });
  return written.ok ? answer({ status: "signed", ...signatureMembers(loaded, path, key.value.publicKey) }) : written;
}

function readSignatureFile(workspace: Workspace, path: string): Result<Source> {
  const source = readNamedFile(workspace, path, SIGNATURE_BYTES, "a signature");
  if (source.ok || source.refusal.exit !== EXIT.io) return source;
  if (isOversized(source)) return recode(source, "PACK-SIGNATURE-TOO-LARGE", EXIT.failed);
  if (exists({ path: resolve(workspace.cwd, path), name: path })) return recode(source, "PACK-SIGNATURE-READ");
  return signatureRefusal("MISSING", path, "does not exist", "sign the pack with `jpack packs sign`");
}

export interface VerifyPackOptions {
  readonly pack: string;
  readonly publicKey: string;
  readonly signature: string | undefined;
}

export async function verifyPackSignature(
  input: VerifyPackOptions,
  workspace: Workspace,
): Promise<Result<Answer<PackSignatureReport>>> {
  const source = readNamedFile(workspace, input.pack, DOCUMENT_BYTES, "a signed pack");
  if (!source.ok) return source;
  const path = input.signature ?? `${input.pack}.sig.json`;
  const file = readSignatureFile(workspace, path);
  const signature = file.ok ? readPackSignature(file.value) : file;
  if (!signature.ok) return signature;
  const expected = publicKeyIn(workspace, input.publicKey);
  if (!expected.ok) {
    const isUnusable = expected.refusal.code === "JPS-AUDIT-PUBLIC-KEY-INVALID";
    return isUnusable ? recode(expected, "PACK-SIGNATURE-EXPECTED-KEY", EXIT.failed) : expected;
  }
  const fault = signatureFault(signature.value, expected.value, source.value);
  if (fault) return fault;

  const loaded = await loadPackFrom(source.value);
  if (!loaded.validation.ok) return loaded.validation;
  const members = signatureMembers(loaded, path, expected.value);
  const status = statusOf(loaded.validation.value);
  if (status === "valid") return answer({ status, ...members });
  const { diagnostics } = loaded.validation.value;
  return answer(
    { status: `pack-${status}`, ...members, diagnostics },
    status === "invalid" ? EXIT.failed : EXIT.unsupported,
  );
}
