import { createHash, createPrivateKey, createPublicKey, type KeyObject, randomBytes, sign, verify } from "node:crypto";
import {
  closeSync,
  constants,
  fsyncSync,
  lstatSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import { EXIT, type Failure, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { asUtf8, displayText, type Source } from "../core/json/source.ts";
import type { Permit } from "../host/permit.ts";
import { errorCode } from "../host/system-error.ts";
import { syncFolder } from "../host/write-file.ts";
import { AuditFault, attempt } from "./fault.ts";
import { openFile } from "./trail-file.ts";

export const KEY_HEX = /^[0-9a-f]{64}$/;
export const SIGNATURE_HEX = /^[0-9a-f]{128}$/;
export const KEY_FILE_BYTES = 4096;

/** RFC 8410: the DER that precedes the 32 bytes of an Ed25519 seed, and of a public key. */
const SEED_HEADER = "302e020100300506032b657004220420";
const PUBLIC_HEADER = "302a300506032b6570032100";

const STICKY = 0o1000;

export interface PublicKey {
  readonly hex: string;
  /** What signatures and messages call the key. */
  readonly id: string;
  readonly verifies: (message: string, signatureHex: string) => boolean;
}

/** The secret is held by `sign` alone, so no report or log can come to hold it. */
export interface SigningKey {
  readonly publicKey: PublicKey;
  readonly sign: (message: string) => string;
}

/** RFC 8032 §5.1: the prime of the field, and the curve's constant, −121665/121666. */
const P = 2n ** 255n - 19n;
const D_NUMERATOR = P - 121665n;
const D_DENOMINATOR = 121666n;

function isSquare(value: bigint): boolean {
  let result = 1n;
  let base = value % P;
  for (let exponent = (P - 1n) / 2n; exponent > 0n; exponent >>= 1n) {
    if (exponent & 1n) result = (result * base) % P;
    base = (base * base) % P;
  }
  return result === 1n;
}

/** Whether the key is a canonical point of large order. Under one of small order, anybody can make a signature. */
function isSoundPoint(hex: string): boolean {
  const y = BigInt(`0x${Buffer.from(hex, "hex").reverse().toString("hex")}`) % 2n ** 255n;
  if (y >= P) return false;
  const square = (y * y) % P;
  // Orders 1 and 2 have y² = 1, order 4 has y = 0, and order 8 has x² = −y², that is d·y⁴ + 2y² = 1.
  const isOrderEight = (D_NUMERATOR * square * square + D_DENOMINATOR * (2n * square - 1n)) % P === 0n;
  if (square <= 1n || isOrderEight) return false;
  // x² = (y² − 1) / (d·y² + 1), and a quotient is a square just when the product is.
  return isSquare((square - 1n) * D_DENOMINATOR * (D_NUMERATOR * square + D_DENOMINATOR));
}

export function keyIdOf(hex: string): string {
  return createHash("sha256").update(Buffer.from(hex, "hex")).digest("hex").slice(0, 32);
}

function trustedKey(hex: string): PublicKey {
  let imported: KeyObject | undefined;
  return {
    hex,
    id: keyIdOf(hex),
    verifies(message, signatureHex) {
      imported ??= createPublicKey({ key: Buffer.from(PUBLIC_HEADER + hex, "hex"), format: "der", type: "spki" });
      return verify(null, Buffer.from(message), imported, Buffer.from(signatureHex, "hex"));
    },
  };
}

/** Undefined unless it is 64 lower-case hex digits, and a key that a verifier may trust. */
export function publicKeyOf(hex: string): PublicKey | undefined {
  return KEY_HEX.test(hex) && isSoundPoint(hex) ? trustedKey(hex) : undefined;
}

function keyText(source: Source): string {
  return displayText(asUtf8(source).bytes).trim().toLowerCase();
}

/** The refusal quotes nothing from the file, which may be a seed given by mistake. */
export function readPublicKey(source: Source): Result<PublicKey> {
  const text = keyText(source);
  const key = publicKeyOf(text);
  if (key) return ok(key);
  const cause = KEY_HEX.test(text) ? "it is not a sound Ed25519 key" : "it must hold 64 hex digits";
  const hint = "give the file that `jpack audit key public <seed>` printed";
  return refuse("AUDIT-PUBLIC-KEY-INVALID", EXIT.malformed, `${shownPath(source.name)} is no public key: ${cause}`, {
    hint,
  });
}

export function signingKeyOf(seedHex: string): SigningKey {
  const secret = createPrivateKey({ key: Buffer.from(SEED_HEADER + seedHex, "hex"), format: "der", type: "pkcs8" });
  const hex = createPublicKey(secret).export({ format: "der", type: "spki" }).subarray(-32).toString("hex");
  return { publicKey: trustedKey(hex), sign: (message) => sign(null, Buffer.from(message), secret).toString("hex") };
}

/** A seed is easily pasted where its path belongs. */
function shownPath(path: string): string {
  return quotePath(path.replace(/[0-9a-f]{64,}/gi, "…"));
}

function refused(path: string, cause: string, hint?: string): Failure {
  return refuse("AUDIT-KEY-REFUSED", EXIT.failed, `the key ${shownPath(path)} is refused: ${cause}`, { hint });
}

function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [...foldersAbove(parent), parent];
}

/** Nobody else can change a folder that passes, so the path still leads to the same file when it is opened. */
function folderFault(path: string, project: string | undefined): Failure | undefined {
  const user = process.geteuid?.();
  if (process.platform === "win32" || user === undefined) return undefined;
  const inside = project === undefined ? undefined : statSync(project, { bigint: true });
  for (const folder of foldersAbove(path)) {
    const stats = lstatSync(folder, { bigint: true });
    const mode = Number(stats.mode);
    if (stats.isSymbolicLink())
      return refused(path, `${shownPath(folder)} is a symbolic link`, "name it by its real path");
    if (stats.dev === inside?.dev && stats.ino === inside.ino) {
      return refused(path, "it is inside the project", "keep it where the project's readers cannot reach it");
    }
    if (stats.uid !== 0n && Number(stats.uid) !== user) {
      return refused(path, `${shownPath(folder)} belongs to another user`, "keep it in a folder of your own");
    }
    if (mode & 0o022 && !(mode & STICKY)) {
      return refused(path, `others can write to ${shownPath(folder)}`, "run `chmod go-w` on that folder");
    }
  }
  return undefined;
}

function seedAt(path: string): Result<SigningKey> {
  const named = lstatSync(path);
  if (named.isSymbolicLink()) return refused(path, "it is a symbolic link", "name it by its real path");
  if (!named.isFile()) return refused(path, "it is not a regular file");
  const { fd, stats } = openFile(path, constants.O_RDONLY);
  try {
    if (stats.nlink > 1) return refused(path, "it has more than one hard link", "remove its other names");
    if (process.platform !== "win32") {
      if (stats.uid !== process.geteuid?.()) return refused(path, "it belongs to another user");
      if (stats.mode & 0o077) return refused(path, "others have access to it", "run `chmod 600` on it");
    }
    const text = stats.size > KEY_FILE_BYTES ? "" : keyText({ name: path, bytes: readFileSync(fd) });
    if (KEY_HEX.test(text)) return ok(signingKeyOf(text));
    return refused(path, "it must hold 64 hex digits", "make one with `jpack audit key generate`");
  } finally {
    closeSync(fd);
  }
}

export interface KeyRules {
  /** The project's folder, in which the seed may not lie. */
  readonly project?: string | undefined;
  /** The public key that it must have, in hex. */
  readonly expected?: string | undefined;
}

/** Reads a seed that only this user can read or replace. Fails with `AUDIT-KEY-REFUSED` or `AUDIT-KEY-READ`. */
export function readSeed(path: string, { project, expected }: KeyRules = {}): Result<SigningKey> {
  if (!isAbsolute(path) || path.includes("\0")) return refused(path, "it must be named by its absolute path");
  if (path.split(sep).includes("..")) return refused(path, "its path holds `..`", "name it by its real path");
  const read = attempt(
    "AUDIT-KEY-READ",
    `cannot read the key ${shownPath(path)}`,
    () => folderFault(path, project) ?? seedAt(path),
  );
  const key = read.ok ? read.value : read;
  if (!key.ok || !expected || expected.toLowerCase() === key.value.publicKey.hex) return key;
  return refused(path, `it is key ${key.value.publicKey.id}, which is not the expected one`);
}

/** The same for a key that is to sign. */
export function readSigningKey(path: string, rules?: KeyRules): Result<SigningKey> {
  if (process.platform === "win32") return refused(path, "on Windows, jpack cannot tell who else can read it");
  return readSeed(path, rules);
}

function writeSeed(path: string, seedHex: string): void {
  const fd = openSync(path, "wx", 0o600);
  try {
    writeFileSync(fd, `${seedHex}\n`);
    fsyncSync(fd);
    syncFolder(dirname(path));
  } catch (thrown) {
    rmSync(path, { force: true });
    throw thrown;
  } finally {
    closeSync(fd);
  }
}

export interface NewKey {
  /** Without links, as a configuration must name it. */
  readonly path: string;
  readonly publicKey: PublicKey;
}

/** Writes a new seed at an absolute path. It never replaces a file. */
export function generateKey(permit: Permit<"new-file">, given: string): Result<NewKey> {
  permit.demand("new-file");
  const subject = `cannot write the key ${shownPath(given)}`;
  const folder = attempt("AUDIT-KEY-WRITE", subject, () => {
    if (statSync(dirname(given), { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(dirname(given));
    throw new AuditFault("its folder does not exist");
  });
  if (!folder.ok) return recode(folder, "INVOCATION-INPUT", EXIT.malformed);
  const path = join(folder.value, basename(given));
  const written = attempt("AUDIT-KEY-WRITE", subject, (): Result<NewKey> => {
    const fault = folderFault(path, undefined);
    if (fault) return fault;
    const seedHex = randomBytes(32).toString("hex");
    try {
      writeSeed(path, seedHex);
    } catch (thrown) {
      if (errorCode(thrown) !== "EEXIST") throw thrown;
      return refuse("AUDIT-KEY-EXISTS", EXIT.io, `${shownPath(given)} already exists, and a key is never replaced`);
    }
    return ok({ path, publicKey: signingKeyOf(seedHex).publicKey });
  });
  return written.ok ? written.value : written;
}
