// Signing keys: making and reading them, which one signs a project's records, and whether it can.

import { resolve } from "node:path";
import {
  generateKey,
  KEY_FILE_BYTES,
  KEY_HEX,
  type PublicKey,
  readPublicKey,
  readSeed,
  readSigningKey,
  type SigningKey,
} from "../audit/keys.ts";
import { withProjectTrail } from "../audit/project-trail.ts";
import { type Signing, whyUnsigned } from "../audit/sidecar.ts";
import { EXIT, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { isOversized } from "../host/read-file.ts";
import type { Environment } from "../host/terminal.ts";
import { readNamedFile } from "./documents.ts";
import type { Project } from "./project.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

function expectedKey(env: Environment, project: Project | undefined): string | undefined {
  return env.JPACK_SIGNING_PUBLIC_KEY || project?.audit?.signingPublicKey;
}

/** The environment outranks the configuration, for the seed and for the public key that it must have. */
export function namedKey(env: Environment, project: Project | undefined): Result<SigningKey> | undefined {
  const path = env.JPACK_SIGNING_KEY || project?.audit?.signingKey;
  const expected = expectedKey(env, project);
  return path ? readSigningKey(path, { project: project?.folder.root, expected }) : undefined;
}

export function noKey(): Result<never> {
  const hint = "name its seed in `audit.signingKey` or JPACK_SIGNING_KEY";
  return refuse("AUDIT-KEY-NONE", EXIT.malformed, "no signing key is named", { hint });
}

/** Undefined if nothing asks for signatures. */
export function signingOf(env: Environment, project: Project | undefined): Signing | undefined {
  const required = project?.audit?.requireSigning ?? false;
  const key = namedKey(env, project) ?? (required || expectedKey(env, project) ? noKey() : undefined);
  return key && { key, required };
}

/** Why the next record of the project's own trail would be unsigned. It writes nothing. */
export function whyProjectUnsigned(signing: Signing, { folder, audit }: Project): string | undefined {
  const found = audit && withProjectTrail(folder, audit.dir, (file) => ok(whyUnsigned(signing, file)));
  // Before the first record there is no folder, and so no key in force.
  return found?.ok ? found.value : whyUnsigned(signing, undefined);
}

export function publicKeyIn(workspace: Workspace, path: string): Result<PublicKey> {
  const source = readNamedFile(workspace, path, KEY_FILE_BYTES, "a public key");
  if (source.ok) return readPublicKey(source.value);
  // What was pasted in place of the name may be a seed, so it is not repeated.
  if (KEY_HEX.test(path.toLowerCase()))
    return refuse("AUDIT-PUBLIC-KEY-INVALID", EXIT.malformed, "a public key is given by the name of its file");
  return isOversized(source) ? recode(source, "AUDIT-PUBLIC-KEY-INVALID", EXIT.malformed) : source;
}

export interface KeyReport {
  readonly status: "generated" | "read";
  readonly publicKey: string;
  readonly keyId: string;
}

export function generateSeed(
  { seed }: { readonly seed: string },
  workspace: Workspace<"new-file">,
): Result<Answer<KeyReport>> {
  if (seed === "-") return refuse("INVOCATION-INPUT", EXIT.malformed, "a seed is written to a file, and never printed");
  const key = generateKey(workspace.permit, resolve(workspace.cwd, seed));
  if (!key.ok) return key;
  const { path, publicKey } = key.value;
  const warnings = path === seed ? [] : [`a key signs only from outside the project, and by its real path: ${path}`];
  return answer({ status: "generated", publicKey: publicKey.hex, keyId: publicKey.id }, EXIT.ok, { warnings });
}

export function publicKeyOfSeed(
  input: { readonly seed: string; readonly publicKey: string | undefined },
  workspace: Workspace,
): Result<Answer<KeyReport>> {
  const expected = input.publicKey === undefined ? ok(undefined) : publicKeyIn(workspace, input.publicKey);
  if (!expected.ok) return expected;
  const key = readSeed(resolve(workspace.cwd, input.seed), { expected: expected.value?.hex });
  return key.ok ? answer({ status: "read", publicKey: key.value.publicKey.hex, keyId: key.value.publicKey.id }) : key;
}
