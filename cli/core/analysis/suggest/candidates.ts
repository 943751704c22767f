import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import * as v from "valibot";
import { AnyJson, closed, Text } from "../../json/shape.ts";
import { shortForm } from "../../json/short-form.ts";
import { equalityKey, stringify } from "../../json/stringify.ts";
import type { Json } from "../../json/value.ts";
import type { Suggestion } from "./suggest.ts";

export const CANDIDATES_VERSION = "1";

export const CandidatesShape = closed({
  candidatesVersion: v.literal(CANDIDATES_VERSION),
  candidates: v.array(
    closed({
      id: Text,
      origin: v.optional(v.string()),
      facts: AnyJson,
      evidenceAvailability: v.optional(AnyJson),
      rationale: v.optional(v.string()),
    }),
  ),
});

export interface Candidate {
  readonly id: string;
  readonly origin: "generated";
  readonly facts: Json;
  readonly evidenceAvailability?: Json;
  readonly rationale: string;
}

/** The id comes from the input, so that a candidate from a later run does not take the id of a different row. */
export function candidateId(decisionId: string, input: Json): string {
  const digest = bytesToHex(sha256(utf8ToBytes(equalityKey(input)))).slice(0, 10);
  return `suggest:${shortForm(decisionId)}:input:${digest}`;
}

export function candidateOf(decisionId: string, { witness: { facts, evidence }, rationale }: Suggestion): Candidate {
  return {
    id: candidateId(decisionId, [facts, evidence]),
    origin: "generated",
    facts,
    ...(Object.keys(evidence).length > 0 && { evidenceAvailability: evidence }),
    rationale,
  };
}

/** A candidate's members keep their order, while the names inside each are sorted. */
export function candidatesText(candidates: readonly Pick<Candidate, "id" | "rationale">[]): string {
  const memberText = ([name, value]: [string, unknown]): string =>
    `      "${name}": ${stringify(value, { indent: true, sortKeys: true }).replaceAll("\n", "\n      ")}`;
  const items = candidates.map((candidate) => `    {\n${Object.entries(candidate).map(memberText).join(",\n")}\n    }`);
  const list = items.length > 0 ? `[\n${items.join(",\n")}\n  ]` : "[]";
  return `{\n  "candidatesVersion": "${CANDIDATES_VERSION}",\n  "candidates": ${list}\n}\n`;
}
