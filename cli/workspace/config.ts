import * as v from "valibot";
import { EXIT, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { listed, quote } from "../core/diagnostic/text.ts";
import { locator } from "../core/json/locate.ts";
import { sortedEntries } from "../core/json/order.ts";
import { select } from "../core/json/pointer.ts";
import { readSavedJson } from "../core/json/read.ts";
import { closed, Id, keyed, Pointer, readShape, refuseMisfit, Semver, Text } from "../core/json/shape.ts";
import type { Source } from "../core/json/source.ts";
import { isObject, type Json, member } from "../core/json/value.ts";
import type { Declarations, Hint } from "./project.ts";

export const CONFIG_VERSIONS = ["1", "2", "3", "4", "5", "6", "7", "8"] as const;

const HintShape = v.pipe(
  closed({ source: v.optional(Text), hint: v.optional(Text) }),
  v.check(({ source, hint }) => source !== undefined || hint !== undefined, "needs `source` or `hint`"),
);

const PackShape = closed({
  path: Text,
  matrix: v.optional(Text),
  description: v.optional(Text),
  expectedVersion: v.optional(Semver),
  facts: v.optional(keyed(Pointer, HintShape)),
  evidence: v.optional(keyed(Id, HintShape)),
});

export const ConfigShape = closed({
  configVersion: v.picklist(CONFIG_VERSIONS),
  packs: keyed(Id, PackShape),
  graphs: v.optional(
    v.pipe(
      keyed(Id, closed({ path: Text, rows: v.optional(Text), description: v.optional(Text) })),
      v.check((graphs) => graphs.size > 0, "must declare a graph, or be left out"),
    ),
  ),
  audit: v.optional(
    closed({
      dir: Text,
      chain: v.optional(v.boolean()),
      signingKey: v.optional(Text),
      signingPublicKey: v.optional(v.pipe(v.string(), v.regex(/^[0-9a-fA-F]{64}$/, "must be 64 hex digits"))),
      requireSigning: v.optional(v.boolean()),
      timestampAuthority: v.optional(Text),
    }),
  ),
  requireReviewed: v.optional(v.boolean()),
  requireComparableFacts: v.optional(v.boolean()),
});

export const NOT_BUILT = ["/audit/timestampAuthority"];
/** Only a chained record is signed. */
export const NEED_CHAIN = ["/audit/signingKey", "/audit/requireSigning"];
export const SINCE: readonly (readonly [pointer: string, version: number])[] = [
  ["/graphs", 2],
  ["/audit", 3],
  ["/requireReviewed", 4],
  ["/requireComparableFacts", 5],
  ...["/audit/chain", "/audit/signingKey", ...NOT_BUILT].map((pointer) => [pointer, 6] as const),
  ["/audit/signingPublicKey", 7],
  ["/audit/requireSigning", 8],
];

function readVersion(source: Source, document: Json): Result<number> {
  const version = member(document, "configVersion");
  if (CONFIG_VERSIONS.some((known) => known === version)) return ok(Number(version));
  const hint = `write it as ${listed(
    CONFIG_VERSIONS.map((known) => `"${known}"`),
    "or",
  )}`;
  const advice = { hint, location: locator(source)("/configVersion") };
  return typeof version === "string"
    ? refuse("PROJECT-CONFIG-VERSION", EXIT.unsupported, `configVersion ${quote(version)} is not supported`, advice)
    : refuse("PROJECT-CONFIG-VERSION", EXIT.failed, "`configVersion` must be given, as a string", advice);
}

function hints(given: ReadonlyMap<string, Omit<Hint, "key">> | undefined): Hint[] {
  return sortedEntries(given ?? []).map(([key, hint]) => ({ key, ...hint }));
}

export function readConfig(source: Source): Result<Declarations> {
  const parsed = readSavedJson(source);
  if (!parsed.ok) return recode(parsed, "PROJECT-CONFIG-JSON", EXIT.malformed);
  const document = parsed.value;
  const blame = { source, code: "PROJECT-CONFIG-SCHEMA", exit: EXIT.failed } as const;
  const version = isObject(document) ? readVersion(source, document) : ok(0);
  if (!version.ok) return version;
  const config = readShape(ConfigShape, document, blame);
  if (!config.ok) return config;

  const has = (pointer: string): boolean => select(document, pointer) !== undefined;
  const [early, since] = SINCE.find(([pointer, since]) => has(pointer) && version.value < since) ?? [];
  if (early)
    return refuseMisfit(
      { pointer: early, part: "name", message: `${quote(early)} needs "configVersion": "${since}"` },
      blame,
    );
  const unchained = config.value.audit?.chain === false && NEED_CHAIN.find(has);
  if (unchained) {
    const message = `${quote(unchained)} cannot stand beside "chain": false, since only a chained record is signed`;
    return refuseMisfit({ pointer: unchained, part: "name", message }, blame);
  }
  const unbuilt = NOT_BUILT.find(has);
  if (unbuilt) {
    const message = `${quote(unbuilt.slice(1).replace("/", "."))} is not supported: jpack does not timestamp records`;
    return refuseMisfit(
      { pointer: unbuilt, part: "name", message },
      { source, code: "CAPABILITY-UNSUPPORTED", exit: EXIT.unsupported },
    );
  }

  const { configVersion, packs, graphs, audit, requireReviewed = false, requireComparableFacts = false } = config.value;
  return ok({
    configVersion,
    packs: sortedEntries(packs).map(([id, { matrix, facts, evidence, ...entry }]) => ({
      id,
      ...entry,
      matrices: matrix === undefined ? [] : [matrix],
      facts: hints(facts),
      evidence: hints(evidence),
    })),
    graphs: sortedEntries(graphs ?? []).map(([id, entry]) => ({ id, ...entry })),
    audit: audit && { ...audit, chain: audit.chain ?? true },
    requireReviewed,
    requireComparableFacts,
    strayFiles: [],
  });
}
