import { lstatSync } from "node:fs";
import { basename, dirname, join, normalize } from "node:path";
import * as v from "valibot";
import { EXIT, ok, type Result, recode, refuse } from "../diagnostic/result.ts";
import { quote, quotePath } from "../diagnostic/text.ts";
import { MIB } from "../json/limits.ts";
import { locator } from "../json/locate.ts";
import { readSavedJson } from "../json/read.ts";
import { keyed, readShape, Text } from "../json/shape.ts";
import type { Source } from "../json/source.ts";
import { isObject, member } from "../json/value.ts";
import { digestOf } from "./digest.ts";
import type { Project } from "./project.ts";
import { remembering } from "./remember.ts";

export const LOCK_VERSION = "1";
export const LOCK_BYTES = MIB;

export type PinKind = "pack" | "graph";

export interface Pin {
  readonly path: string;
  readonly digest: string;
}

/** The reviewed set: the digests of a configuration and of the documents that it declares. */
export interface Lock {
  /** Of the lock file itself. */
  readonly digest: string;
  readonly configDigest: string;
  readonly pins: Readonly<Record<PinKind, ReadonlyMap<string, Pin>>>;
}

/** Where a project's lock belongs, and the configuration that it pins. */
export interface LockPlace {
  /** In the project's folder. */
  readonly name: string;
  /** As seen from the working folder. */
  readonly path: string;
  readonly config: Source;
}

export const Digest = v.pipe(
  v.string(),
  v.regex(/^sha256:[0-9a-f]{64}$/, "must be sha256: and 64 lower-case hex digits"),
);
const Pins = v.nullish(keyed(v.string(), v.object({ path: Text, digest: Digest })));
const LockShape = v.object({ config: v.object({ digest: Digest }), packs: Pins, graphs: Pins });

const REWRITE = "review the project, then write the lock again with `jpack packs lock`";

function parseLock(source: Source): Result<Lock> {
  const parsed = readSavedJson(source);
  if (!parsed.ok) {
    const { message, location } = parsed.refusal;
    return refuse("LOCK-JSON", EXIT.failed, `the lock is not JSON: ${message}`, { hint: REWRITE, location });
  }
  const version = member(parsed.value, "lockVersion");
  if (version !== LOCK_VERSION) {
    const advice = { hint: REWRITE, location: locator(source)("/lockVersion") };
    if (!isObject(parsed.value)) return refuse("LOCK-SHAPE", EXIT.failed, "the lock must be an object", advice);
    return typeof version === "string"
      ? refuse("LOCK-VERSION", EXIT.unsupported, `lockVersion ${quote(version)} is not supported`, advice)
      : refuse("LOCK-VERSION", EXIT.failed, "`lockVersion` must be given, as a string", advice);
  }
  const read = readShape(LockShape, parsed.value, { source, code: "LOCK-SHAPE", exit: EXIT.failed });
  if (!read.ok) return read;
  const { config, packs, graphs } = read.value;
  const pins = { pack: packs ?? new Map(), graph: graphs ?? new Map() };
  return ok({ digest: digestOf(source.bytes), configDigest: config.digest, pins });
}

const parseLockOnce = remembering(parseLock);

export function lockPlaceOf({ config, configPath }: Project): Result<LockPlace> {
  // The name is that of the file that was read: `jpack.json/` and `jpack.json/.` open jpack.json too.
  const file = normalize(configPath);
  const stem = /^(.+)\.json$/s.exec(basename(file))?.[1];
  if (config && stem !== undefined) {
    const name = `${stem}.lock.json`;
    const path = configPath.endsWith(".json") ? configPath.replace(/json$/, "lock.json") : join(dirname(file), name);
    return ok({ name, path, config });
  }
  const [message, hint] = config
    ? [`a lock is named after its configuration, and ${quotePath(configPath)} is not <name>.json`, "rename it"]
    : ["a lock needs a jpack.json, and this project has none", "write one that declares the packs"];
  return refuse("LOCK-CONFIG-NAME", EXIT.malformed, message, { hint });
}

/** Whatever cannot be ruled out counts as a lock, so that a check is never skipped. */
export function hasLock(project: Project): boolean {
  const place = lockPlaceOf(project);
  try {
    return place.ok && lstatSync(join(project.folder.root, place.value.name), { throwIfNoEntry: false }) !== undefined;
  } catch {
    return true;
  }
}

/** Undefined if the project has no lock. */
export function readLock(project: Project): Result<Lock | undefined> {
  const place = lockPlaceOf(project);
  if (!place.ok || !hasLock(project)) return ok(undefined);
  const source = project.folder.read(place.value.name, LOCK_BYTES);
  return source.ok ? parseLockOnce(source.value) : recode(source, "LOCK-READ");
}
