import type { Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import { locator } from "../../core/json/locate.ts";
import { pointerTo } from "../../core/json/pointer.ts";
import { isArray, isObject, type Json, member, textMember } from "../../core/json/value.ts";
import { consultedFactPaths, declaredEvidence } from "../../core/pack/unvalidated.ts";
import type { PackEntry } from "../../workspace/project.ts";
import { type Check, checked, skipped } from "./checks.ts";
import { kinshipWith } from "./lint-pointers.ts";
import type { Producers } from "./lint-producers.ts";
import { whyUnreadable } from "./readable.ts";
import { type EntryLocator, strayHint } from "./validate-pack.ts";

export const EVIDENCE_PRODUCERS = "evidence-producers";
const FACT_PRODUCERS = "fact-producers";
const QUANTIFIERS = ["exists", "every", "uniform"];

/** The pointer of the first value that `wanted` accepts, in a document that may be invalid. */
function find(value: Json | undefined, wanted: (value: Json | undefined) => boolean): string | undefined {
  if (wanted(value)) return "";
  if (!isObject(value) && !isArray(value)) return undefined;
  for (const [name, item] of Object.entries(value)) {
    const rest = find(item, wanted);
    if (rest !== undefined) return pointerTo([name]) + rest;
  }
  return undefined;
}

function remedy({ id }: PackEntry, { manifest }: Producers, kind: "facts" | "evidence"): string {
  if (manifest) return `add it to \`${kind}\` in ${manifest.name}`;
  return `say where it comes from under packs.${id}.${kind} in jpack.json, or name a manifest with --producers`;
}

function factProducers(entry: PackEntry, { document, source }: LoadedPack, producers: Producers): Check {
  if (find(document, (value) => QUANTIFIERS.includes(textMember(value, "op"))) !== undefined) {
    return skipped("quantifier-scope", "a path inside a quantifier is relative, so it cannot be matched to a producer");
  }
  const paths = consultedFactPaths(document);
  if (paths.length === 0) return skipped(FACT_PRODUCERS, "the pack reads no fact");
  const [kinship, locate] = [kinshipWith(producers.facts), locator(source)];
  const unproduced = paths.filter((path) => {
    const { leadsTo, liesWithin } = kinship(path);
    return !leadsTo && !liesWithin;
  });
  return checked(FACT_PRODUCERS, unproduced, (path) => ({
    code: "JPS-LINT-FACT-PRODUCER",
    message: `nothing is declared to produce the fact ${quote(path)}`,
    hint: remedy(entry, producers, "facts"),
    location: locate(`${find(document, (value) => member(value, "path") === path)}/path`),
  }));
}

function evidenceProducers(entry: PackEntry, pack: LoadedPack, producers: Producers, locateHint: EntryLocator): Check {
  const ids = declaredEvidence(pack.document);
  const [declared, produced, locate] = [new Set(ids), new Set(producers.evidence), locator(pack.source)];
  const unproduced = [...declared].filter((id) => !produced.has(id));
  const strays = producers.manifest ? [] : producers.evidence.filter((id) => !declared.has(id));
  if (ids.length + strays.length === 0) return skipped(EVIDENCE_PRODUCERS, "the pack declares no evidence");
  const requirements = member(pack.document, "evidenceRequirements");
  return checked(EVIDENCE_PRODUCERS, [...unproduced, ...strays], (id) => {
    if (!declared.has(id)) return strayHint(entry, "evidence", id, ids, locateHint);
    return {
      code: "JPS-LINT-EVIDENCE-PRODUCER",
      message: `nothing is declared to produce the evidence ${quote(id)}`,
      hint: remedy(entry, producers, "evidence"),
      location: locate(`/evidenceRequirements${find(requirements, (value) => member(value, "id") === id)}/id`),
    };
  });
}

export function lintPack(
  entry: PackEntry,
  loaded: Result<LoadedPack>,
  producers: Producers,
  locate: EntryLocator,
): Check[] {
  const why = whyUnreadable(loaded);
  if (loaded.ok && why === undefined) {
    return [factProducers(entry, loaded.value, producers), evidenceProducers(entry, loaded.value, producers, locate)];
  }
  const problem = { code: "JPS-INPUT-READ", message: why ?? "" };
  return [FACT_PRODUCERS, EVIDENCE_PRODUCERS].map((name) => checked(name, [why], () => problem));
}
