import { createHash } from "node:crypto";
import {
  calculateJwkThumbprint,
  createLocalJWKSet,
  EmbeddedJWK,
  errors,
  type JSONWebKeySet,
  type JWTPayload,
  jwtVerify,
} from "jose";
import type { Result } from "../../core/diagnostic/result.ts";
import { type Json, member } from "../../core/json/value.ts";
import { causeOf } from "../denial.ts";
import type { Caller } from "../judge/facts.ts";
import { LIMITS } from "../limits.ts";
import type { HttpEntry } from "../setup/shape.ts";

export const ALGORITHMS = ["ES", "PS", "RS"]
  .flatMap((family) => [256, 384, 512].map((bits) => family + bits))
  .concat("EdDSA", "Ed25519");

/** Why a request has no caller. `error` is absent where it brought no credentials at all (RFC 6750 §3.1). */
export interface Challenge {
  readonly error?: "invalid_token" | "invalid_dpop_proof";
  readonly description: string;
}

export type Authenticate = (method: string, headers: Headers) => Promise<Caller | Challenge>;

function callerOf(subject: string, { scope }: JWTPayload): Caller {
  const scopes = typeof scope === "string" ? scope.split(" ") : [];
  const raised = (["sovereign", "high"] as const).find((level) => scopes.includes(`jpack:${level}`));
  return { subject, authority: raised ?? "medium" };
}

function withoutQuery(address: unknown): string | undefined {
  const url = typeof address === "string" && URL.canParse(address) ? new URL(address) : undefined;
  return url && url.origin + url.pathname;
}

interface Expected {
  readonly method: string;
  readonly resource: string;
  readonly token: string;
  readonly thumbprint: string;
}

/** RFC 9449 §4.3. Gives the proof's `jti`, and throws if it is not valid. */
async function verifyProof(proof: string | null, expected: Expected): Promise<string> {
  if (proof === null) throw new Error("the token needs a DPoP proof");
  const { payload, protectedHeader } = await jwtVerify(proof, EmbeddedJWK, { typ: "dpop+jwt", algorithms: ALGORITHMS });
  const { jti, htm, htu, iat, ath } = payload;
  if (typeof jti !== "string" || jti === "") throw new Error("the proof has no jti");
  if (htm !== expected.method || withoutQuery(htu) !== withoutQuery(expected.resource))
    throw new Error("the proof is for another request");
  if (iat === undefined || Math.abs(Date.now() - iat * 1000) > LIMITS.proofMs)
    throw new Error("the proof is not fresh");
  if (ath !== createHash("sha256").update(expected.token).digest("base64url"))
    throw new Error("the proof is for another token");
  if ((await calculateJwkThumbprint(protectedHeader.jwk ?? {})) !== expected.thumbprint)
    throw new Error("the proof is signed with another key than the token names");
  return jti;
}

export function authenticator(
  http: HttpEntry,
  keys: JSONWebKeySet,
  spend: (key: string) => Result<boolean>,
): Authenticate {
  const { issuer, resource, requireDpop } = http;
  const keySet = createLocalJWKSet(keys);
  const rules = { issuer, audience: resource, algorithms: ALGORITHMS, requiredClaims: ["exp", "sub"] };
  // While keys are rotated, a token with no `kid` fits several, and jose leaves the choice to its caller.
  const verify = (token: string): Promise<{ payload: JWTPayload }> =>
    jwtVerify(token, keySet, rules).catch(async (thrown: unknown) => {
      if (!(thrown instanceof errors.JWKSMultipleMatchingKeys)) throw thrown;
      for await (const key of thrown) {
        try {
          return await jwtVerify(token, key, rules);
        } catch (fault) {
          if (!(fault instanceof errors.JWSSignatureVerificationFailed)) throw fault;
        }
      }
      throw new errors.JWSSignatureVerificationFailed();
    });
  return async (method, headers) => {
    const [, scheme, token] = /^(Bearer|DPoP) +(\S+)$/i.exec(headers.get("authorization") ?? "") ?? [];
    if (scheme === undefined || token === undefined) return { description: "every request needs a token" };
    let error: Challenge["error"] = "invalid_token";
    try {
      const { payload } = await verify(token);
      if (typeof payload.sub !== "string" || !/^\P{Cs}+$/u.test(payload.sub))
        throw new Error("the token has no subject");
      const caller = callerOf(payload.sub, payload);
      if (scheme.toLowerCase() === "bearer") {
        // Any confirmation binds the token to a key, and as Bearer nothing shows that the caller holds it.
        if (payload.cnf !== undefined || requireDpop) throw new Error("the token must come with a DPoP proof");
        return caller;
      }
      const thumbprint = member(payload.cnf as Json, "jkt");
      if (typeof thumbprint !== "string") throw new Error("the token is bound to no DPoP key");
      error = "invalid_dpop_proof";
      const jti = await verifyProof(headers.get("dpop"), { method, resource, token, thumbprint });
      const fresh = spend(`${thumbprint} ${jti}`);
      if (!fresh.ok) throw new Error("the proof cannot be remembered, so it is not accepted");
      if (!fresh.value) throw new Error("the proof has been used before");
      return caller;
    } catch (thrown) {
      return { error, description: causeOf(thrown) };
    }
  };
}
