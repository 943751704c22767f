// Which key signs a project's records, and whether it can.

import { readSigningKey, type SigningKey } from "../audit/keys.ts";
import { withProjectTrail } from "../audit/project-trail.ts";
import { type Signing, whyUnsigned } from "../audit/sidecar.ts";
import { EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import type { Surroundings } from "../host/terminal.ts";
import type { Project } from "./project.ts";

type Environment = Surroundings["env"];

/** The environment outranks the configuration, for the seed and for the public key that it must have. */
export function namedKey(env: Environment, { folder, audit }: Project): Result<SigningKey> | undefined {
  const path = env.JPACK_SIGNING_KEY || audit?.signingKey;
  const expected = env.JPACK_SIGNING_PUBLIC_KEY || audit?.signingPublicKey;
  return path ? readSigningKey(path, { project: folder.root, expected }) : undefined;
}

export function noKey(): Result<never> {
  const hint = "name its seed in `audit.signingKey` or JPACK_SIGNING_KEY";
  return refuse("AUDIT-KEY-NONE", EXIT.malformed, "no signing key is named", { hint });
}

/** Undefined if nothing asks for signatures. */
export function signingOf(env: Environment, project: Project): Signing | undefined {
  const { requireSigning: required = false, signingPublicKey } = project.audit ?? {};
  const key = namedKey(env, project) ?? (required || signingPublicKey ? noKey() : undefined);
  return key && { key, required };
}

/** Why the next record of the project's own trail would be unsigned. It writes nothing. */
export function whyProjectUnsigned(signing: Signing, { folder, audit }: Project): string | undefined {
  const found = audit && withProjectTrail(folder, audit.dir, (file) => ok(whyUnsigned(signing, file)));
  // Before the first record there is no folder, and so no key in force.
  return found?.ok ? found.value : whyUnsigned(signing, undefined);
}
