import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { badArguments, ok, type Result } from "../core/diagnostic/result.ts";
import { type Inputs, type LoadedPack, loadPack } from "../core/evaluate/admit.ts";
import { classify } from "../core/evaluate/errors.ts";
import type { Evaluator } from "../core/evaluate/evaluator.ts";
import { explain } from "../core/evaluate/explain.ts";
import { FORMULA_LANGUAGE } from "../core/formula/language.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import { formatOf } from "../core/source/format.ts";
import { loadTablePack } from "../core/source/load.ts";
import type * as api from "./api.ts";
import { sourceOf } from "./arguments.ts";
import { directDecider } from "./direct.ts";
import { explained, published } from "./publish.ts";
import { malformed, type Reading, readingOf, refuseText, snapshot } from "./snapshot.ts";

/** What stands behind a public `Pack`. Its evaluator is only ever given JSON. */
export interface Opened {
  readonly loaded: LoadedPack;
  readonly evaluator: Evaluator;
  readonly supported: readonly string[];
}

const opened = new WeakMap<object, Opened>();

export function behind(pack: object, subject = "the pack"): Result<Opened> {
  const found = opened.get(pack);
  return found ? ok(found) : badArguments(`${subject} is not a loaded pack`, "pass the `value` that `loadPack` gives");
}

export function admit(read: Reading, givenFacts: unknown, givenEvidence: unknown): Result<Inputs> {
  if (typeof givenFacts === "string" && read !== "whole") return refuseText("the facts");
  const facts = snapshot("facts", givenFacts, read);
  if (!facts.ok) return facts;
  if (facts.value === undefined) return malformed("MISSING", "no facts were given", "pass {} if none is known");
  const evidence = snapshot("evidence", givenEvidence);
  return evidence.ok ? ok({ facts: facts.value, evidence: evidence.value }) : evidence;
}

function publicPack({ loaded, evaluator, supported }: Opened): api.Pack {
  const direct = directDecider(evaluator, supported);
  const read = readingOf(evaluator);
  return Object.freeze({
    id: evaluator.pack.id,
    version: evaluator.pack.version,
    digest: `sha256:${bytesToHex(sha256(loaded.source.bytes))}`,
    decide(facts: unknown, evidence?: unknown) {
      const decision = direct(facts, evidence);
      if (decision !== undefined) return ok(decision as api.Decision);
      const inputs = admit(read, facts, evidence);
      const answer = inputs.ok ? evaluator.decide(inputs.value.facts, inputs.value.evidence, supported) : inputs;
      return published(answer.ok ? ok(answer.value as api.Decision) : answer);
    },
    explain(facts: unknown, evidence?: unknown) {
      const inputs = admit(read, facts, evidence);
      if (!inputs.ok) return published<never>(inputs);
      const seen = evaluator.observe(inputs.value.facts, inputs.value.evidence, supported);
      return published(seen.ok ? ok(explained(seen.value, inputs.value.facts, explain(seen.value))) : seen);
    },
  });
}

export function openPack(text: unknown, options: api.PackOptions | undefined): Result<api.Pack> {
  const supported: unknown = options?.supportedExtensions ?? [];
  if (!Array.isArray(supported) || supported.some((name) => typeof name !== "string"))
    return badArguments("the option `supportedExtensions` must be an array of strings");
  const source = sourceOf("pack", text, options, DOCUMENT_BYTES);
  if (!source.ok) return classify(source, "pack-not-conformant", undefined);
  const format = formatOf(source.value);
  const loaded = format === "json" ? loadPack(source.value, FORMULA_LANGUAGE) : loadTablePack(source.value, format);
  if (!loaded.evaluator.ok) return loaded.evaluator;
  const inner = { loaded, evaluator: loaded.evaluator.value, supported: [...supported] };
  const pack = publicPack(inner);
  opened.set(pack, inner);
  return ok(pack);
}
