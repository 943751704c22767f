import { createHash, timingSafeEqual } from "node:crypto";

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1?\d?\d)`;
const LOOPBACK = new RegExp(String.raw`^(?:localhost|::1|\[::1\]|127(?:\.${OCTET}){3})$`, "i");

/** `host` is a name or an address with no port, as in `URL.hostname` or a `--host` flag. */
export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** A web page that has pointed its own name at 127.0.0.1 (DNS rebinding) still sends that name as `Host`. */
export function isLoopbackHostHeader(header: string | undefined): boolean {
  const [, host = ""] = /^(\[[^\]]*\]|[^:]*)(?::\d*)?$/.exec(header ?? "") ?? [];
  return isLoopback(host);
}

/** Only a browser sends `Origin`, so a request without one is allowed. */
export function isAllowedOrigin(header: string | undefined, allowed: readonly string[]): boolean {
  return header === undefined || allowed.includes(header);
}

export interface Credentials {
  /** In lower case. */
  readonly scheme: string;
  readonly token: string;
}

export function credentialsOf(authorization: string | undefined): Credentials | undefined {
  const [, scheme, token] = /^(\S+) +(\S+)$/.exec(authorization ?? "") ?? [];
  return scheme === undefined || token === undefined ? undefined : { scheme: scheme.toLowerCase(), token };
}

/** Tests an `Authorization` header for one shared secret. Digests are compared, so timing shows not even its length. */
export function bearerCheck(secret: string): (authorization: string | undefined) => boolean {
  const digestOf = (text: string): Buffer => createHash("sha256").update(text).digest();
  const expected = digestOf(secret);
  return (authorization) => {
    const credentials = credentialsOf(authorization);
    return credentials?.scheme === "bearer" && timingSafeEqual(digestOf(credentials.token), expected);
  };
}
