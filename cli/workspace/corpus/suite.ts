import { posix, resolve } from "node:path";
import * as v from "valibot";
import type { RefusalCode } from "../../core/diagnostic/codes.ts";
import { EXIT, type Failure, ok, type Result, recode, refuse } from "../../core/diagnostic/result.ts";
import { count, describeSize, quote, quotePath } from "../../core/diagnostic/text.ts";
import { DOCUMENT_BYTES, MIB } from "../../core/json/limits.ts";
import { select } from "../../core/json/pointer.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { AnyJson, readShape, refuseMisfit, Text } from "../../core/json/shape.ts";
import type { Source } from "../../core/json/source.ts";
import { isArray, type Json } from "../../core/json/value.ts";
import type { Summary } from "../../core/matrix/run.ts";
import type { SpecVersion } from "../../core/pack/versions.ts";
import { type Folder, folderAt } from "../../host/files.ts";
import { isOversized } from "../../host/read-file.ts";
import { documentsFault } from "../documents.ts";
import { knownVersion } from "../spec-version.ts";
import type { Workspace } from "../workspace.ts";

export const MANIFEST = "manifest.json";
export const PUBLISHED_AT = "https://github.com/Judgment-Pack/judgment-pack-spec";

const SUITE_BYTES = 100 * MIB;
const MOST_CASES = 10_000;

/** The folder of a published corpus. */
export interface Suite {
  /** `code` is for a file that cannot be read. */
  read(path: string, code: RefusalCode): Result<Source>;
}

function suiteIn(folder: Folder, prefix: string): Result<Suite> {
  const listing = folder.list(prefix);
  if (!listing.ok)
    return refuse("SUITE-PATH", EXIT.io, `${quotePath(folder.display(prefix))} is not a folder that can be read`);
  let bytes = 0;
  return ok({
    read(path, code) {
      const source = folder.read(posix.join(prefix, path), DOCUMENT_BYTES);
      if (!source.ok) return recode(source, isOversized(source) ? "RESOURCE-SUITE-BYTE-LIMIT" : code);
      bytes += source.value.bytes.length;
      if (bytes <= SUITE_BYTES) return source;
      return refuse("RESOURCE-SUITE-BYTE-LIMIT", EXIT.io, `the suite is larger than ${describeSize(SUITE_BYTES)}`);
    },
  });
}

/** `path` is the suite's folder or its manifest. An agent can name only what lies inside the project. */
export function openSuite(workspace: Workspace, path: string): Result<Suite> {
  const remote = documentsFault([{ path }]);
  if (remote) return remote;
  const place = path.replace(/(^|[/\\])manifest\.json$/, "$1") || ".";
  if (!workspace.isConfined) return suiteIn(folderAt(resolve(workspace.cwd, place), place), ".");
  const project = workspace.findProject();
  if (!project.ok) return project;
  const folder = project.value?.folder ?? folderAt(workspace.cwd, ".");
  const suite = suiteIn(folder, place);
  // One message for an escape and for a missing folder, so that neither tells what lies outside.
  return suite.ok ? suite : refuse("SUITE-PATH", EXIT.io, `the project has no folder ${quotePath(place)}`);
}

/** The members that both kinds of manifest have. */
export const HEADER = { $schema: v.optional(AnyJson), suiteVersion: Text, specVersion: Text, status: Text };

export function casesOf<C>(shape: v.GenericSchema<unknown, C>): v.GenericSchema<unknown, C[]> {
  const rule = `must be an array of 1 to ${count(MOST_CASES, "case")}`;
  const sized = v.custom<unknown[]>((given) => isArray(given) && given.length >= 1 && given.length <= MOST_CASES, rule);
  return v.pipe(sized, v.array<v.GenericSchema>(shape)) as v.GenericSchema<unknown, C[]>;
}

interface Manifest {
  readonly specVersion: string;
  readonly cases: readonly { readonly id: string; readonly path?: string }[];
}

type Kind = "document" | "evaluation";

/** The two corpora are published one inside the other, so it is easy to name the wrong one. */
function otherKind(manifest: Json, kind: Kind): Failure | undefined {
  const [telltale, message, hint] =
    kind === "document"
      ? ["pack", "this is an evaluation corpus", "run it with `jpack experimental evaluate-corpus`"]
      : [
          "layer",
          "this is a document corpus",
          "name its folder `evaluation`, or run it with `jpack spec test-conformance`",
        ];
  if (select(manifest, `/cases/0/${telltale}`) === undefined) return undefined;
  return refuse("SUITE-MANIFEST", EXIT.malformed, message, { hint });
}

/** A manifest for a known Core version, which must be `wanted` if that is given. */
export function readManifest<M extends Manifest>(
  source: Source,
  kind: Kind,
  shape: v.GenericSchema<unknown, M>,
  wanted: string | undefined,
): Result<M & { readonly specVersion: SpecVersion }> {
  const blame = { source, code: "SUITE-MANIFEST", exit: EXIT.malformed } as const;
  const parsed = readSavedJson(source);
  if (!parsed.ok) return recode(parsed, blame.code, blame.exit);
  const manifest = otherKind(parsed.value, kind) ?? readShape(shape, parsed.value, blame);
  if (!manifest.ok) return manifest;
  const version = knownVersion(manifest.value.specVersion);
  if (!version.ok) return version;
  if (wanted !== undefined && wanted !== version.value) {
    return refuse("SUITE-SPEC-VERSION", EXIT.malformed, `the suite is for Core ${version.value}, not ${quote(wanted)}`);
  }
  for (const name of ["id", "path"] as const) {
    const seen = new Set<string>();
    for (const [index, { [name]: value }] of manifest.value.cases.entries()) {
      if (value === undefined || seen.size < seen.add(value).size) continue;
      const message = `an earlier case has the ${name} ${quote(value)}`;
      return refuseMisfit({ pointer: `/cases/${index}/${name}`, part: "value", message }, blame);
    }
  }
  return ok({ ...manifest.value, specVersion: version.value });
}

export function summaryOf(cases: readonly { readonly status: "passed" | "mismatch" }[]): Summary {
  const passed = cases.filter(({ status }) => status === "passed").length;
  return { total: cases.length, passed, mismatched: cases.length - passed };
}
