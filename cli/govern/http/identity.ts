import { createHash } from "node:crypto";
import {
  calculateJwkThumbprint,
  createLocalJWKSet,
  createRemoteJWKSet,
  customFetch,
  EmbeddedJWK,
  errors,
  type JWTPayload,
  type JWTVerifyGetKey,
  jwtVerify,
} from "jose";
import { ok, type Result } from "../../core/diagnostic/result.ts";
import { readJson } from "../../core/json/read.ts";
import { isObject, type Json, type JsonObject, member } from "../../core/json/value.ts";
import { credentialsOf } from "../../protocol/http/access.ts";
import { directFetch } from "../../protocol/http/client.ts";
import { causeOf } from "../denial.ts";
import type { Caller } from "../judge/facts.ts";
import { LIMITS } from "../limits.ts";
import { readKeys } from "../setup/keys.ts";
import type { HttpEntry } from "../setup/shape.ts";

export const ALGORITHMS = ["ES", "PS", "RS"]
  .flatMap((family) => [256, 384, 512].map((bits) => family + bits))
  .concat("EdDSA", "Ed25519");

const CLOCK_TOLERANCE_S = 60;
const KEY_FILE_AGE_MS = 1000;
/** A token that names an unknown key makes the issuer's keys be fetched again, but no more often than this. */
const KEY_COOLDOWN_MS = 5000;

/** Why a request has no caller. `error` is absent where it brought no credentials at all (RFC 6750 §3.1). */
export interface Challenge {
  readonly error?: "invalid_token" | "invalid_dpop_proof";
  readonly description: string;
}

export type Authenticate = (method: string, headers: Headers) => Promise<Caller | Challenge>;

/** The issuer's keys as they are now. While they cannot be had, no token is valid. */
export function issuerKeys(root: string, http: HttpEntry): Result<JWTVerifyGetKey> {
  if (http.jwksUri !== undefined)
    return ok(
      createRemoteJWKSet(new URL(http.jwksUri), { cooldownDuration: KEY_COOLDOWN_MS, [customFetch]: directFetch }),
    );
  const first = readKeys(root, http);
  if (!first.ok) return first;
  let keys: JWTVerifyGetKey | undefined = createLocalJWKSet(first.value);
  let readAt = Date.now();
  return ok((header, token) => {
    if (!keys || Math.abs(Date.now() - readAt) > KEY_FILE_AGE_MS) {
      const read = readKeys(root, http);
      keys = read.ok ? createLocalJWKSet(read.value) : undefined;
      readAt = Date.now();
    }
    if (!keys) throw new Error("the issuer's keys cannot be read");
    return keys(header, token);
  });
}

/** Issuers name the claim `scope` or `scp`, and write it as text with spaces or as a list. */
function authorityOf({ scope, scp }: JWTPayload): Caller["authority"] {
  const granted = scope ?? scp;
  const scopes: unknown[] = typeof granted === "string" ? granted.split(" ") : Array.isArray(granted) ? granted : [];
  return (["sovereign", "high"] as const).find((level) => scopes.includes(`jpack:${level}`)) ?? "medium";
}

/** Packs will read these, so they go through the strict reader, which rounds no number. */
function claimsOf(token: string, names: readonly string[]): JsonObject {
  const read = readJson({ name: "token", bytes: Buffer.from(token.split(".")[1] ?? "", "base64url") });
  if (!read.ok || !isObject(read.value)) throw new Error("the token's claims cannot be read");
  return Object.fromEntries(Object.entries(read.value).filter(([name]) => names.includes(name)));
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
  keySet: JWTVerifyGetKey,
  spend: (key: string) => Result<boolean>,
): Authenticate {
  const { issuer, resource, audience = resource, typ, requireDpop } = http;
  const rules = {
    issuer,
    audience,
    typ,
    clockTolerance: CLOCK_TOLERANCE_S,
    algorithms: ALGORITHMS,
    requiredClaims: ["exp", "sub"],
  };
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
    const { scheme, token = "" } = credentialsOf(headers.get("authorization") ?? undefined) ?? {};
    if (scheme !== "bearer" && scheme !== "dpop") return { description: "every request needs a token" };
    let error: Challenge["error"] = "invalid_token";
    try {
      const { payload } = await verify(token);
      if (typeof payload.sub !== "string" || !/^\P{Cs}+$/u.test(payload.sub))
        throw new Error("the token has no subject");
      const caller = {
        subject: payload.sub,
        authority: authorityOf(payload),
        ...(http.claims && { claims: claimsOf(token, http.claims) }),
      };
      if (scheme === "bearer") {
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
