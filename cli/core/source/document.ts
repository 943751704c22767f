import { didYouMean } from "../diagnostic/nearest.ts";
import { quote } from "../diagnostic/text.ts";
import type { Dialect } from "../formula/parser.ts";
import { ID } from "../json/shape.ts";
import type { Json, JsonObject } from "../json/value.ts";
import { TRIGGERS } from "../pack/pack.ts";
import { EVALUATED_VERSIONS } from "../pack/versions.ts";
import type { Draft, DraftInput, DraftOutput, DraftTable } from "./draft.ts";
import { slug } from "./ids.ts";
import type { Places } from "./places.ts";
import type { CompiledRows } from "./rules.ts";
import { type SourceFaults, sliceOf, standingFor, trimmed, type Written } from "./written.ts";

// The parts of the JSON pack that a draft stands for.

export const EXTENSION = "jpack.facts";
const EVIDENCE = "evidence:";
const EVIDENCE_TYPES = ["required", "optional"];
const DEFAULT_VERSION = "0.1.0";

export type Entry = readonly [name: Written, value: Json, at: Written];

export interface Identity {
  readonly id: string;
  readonly version: string;
  readonly title: string;
}

/** Nothing in it comes from the file's name, so the same bytes are the same pack wherever they lie. */
export function identityOf({ settings, conclusion }: Draft): Identity {
  const decisions = conclusion.dialect === "dmn" ? conclusion.finals : [conclusion.table.name];
  const title = settings.title?.text ?? decisions.map(({ text }) => text).join(", ");
  return {
    id: settings.id?.text ?? `urn:jpack:${slug(title, "pack")}`,
    version: settings.version?.text ?? DEFAULT_VERSION,
    title,
  };
}

export function isEvidence({ name }: DraftInput): boolean {
  return name.text.startsWith(EVIDENCE);
}

export function evidenceIdOf({ name }: DraftInput): Written {
  return trimmed(sliceOf(name, EVIDENCE.length));
}

export function checkEvidence(input: DraftInput, faults: SourceFaults): void {
  const id = evidenceIdOf(input);
  const { type } = input;
  if (!ID.test(id.text)) {
    faults.add("CELL", id, `${quote(id.text)} is not an id`, `write ${EVIDENCE}${slug(id.text, "evidence")}`);
  }
  if (EVIDENCE_TYPES.includes(type.text)) return;
  const message = `the type of ${quote(input.name.text)} is \`required\` or \`optional\`, not ${quote(type.text)}`;
  faults.add("CELL", type, message, didYouMean(type.text, EVIDENCE_TYPES));
}

export function tableJson(table: DraftTable, places: Places, of?: string): JsonObject {
  const { name, hitPolicy, columns, outputs, rows } = table;
  const labels = columns.map(({ label, expression }) => label ?? standingFor(expression, ""));
  const forEachOutput = (pick: (output: DraftOutput) => Written | undefined): string[] | undefined =>
    outputs.some(pick)
      ? places.texts(outputs.map((output) => pick(output) ?? standingFor(output.name, "")))
      : undefined;
  const fallback = forEachOutput((output) => output.fallback);
  const order =
    hitPolicy === "priority" || hitPolicy === "output order" ? forEachOutput((output) => output.order) : undefined;
  const json = {
    ...(of !== undefined && { of }),
    hit: hitPolicy,
    columns: places.texts(columns.map(({ expression }) => expression)),
    ...(labels.some(({ text }) => text) && { labels: places.texts(labels) }),
    outputs: places.texts(outputs.map((output) => output.name)),
    ...(order && { order }),
    ...(fallback && { default: fallback }),
    rows: rows.map(({ start, id, why, tests, values }) =>
      places.of(
        {
          ...(id && { id: id.text }),
          tests: places.texts(tests),
          values: places.texts(values),
          ...(why && { why: why.text }),
        },
        start,
        id && { id },
      ),
    ),
  };
  return places.of(json, name);
}

export interface Extension {
  readonly dialect: Dialect;
  readonly inputs: readonly Entry[];
  readonly formulas: readonly Entry[];
  readonly conditions: readonly Entry[];
  readonly outputs: readonly Written[];
}

export function extensionJson(
  { dialect, inputs, formulas, conditions, outputs }: Extension,
  places: Places,
): JsonObject {
  return {
    version: "1",
    ...(dialect === "dmn" && { dialect }),
    inputs: places.named(inputs),
    ...(formulas.length > 0 && { formulas: places.named(formulas) }),
    ...(conditions.length > 0 && { conditions: places.named(conditions) }),
    ...(outputs.length > 0 && { outputs: places.texts(outputs) }),
  };
}

export interface Clauses extends Pick<CompiledRows, "rules" | "exceptions" | "applicability"> {
  readonly outcomes: readonly JsonObject[];
  readonly fallback?: Written | undefined;
  /** Where they stand as a whole. */
  readonly at: Written;
}

export function packJson(draft: Draft, clauses: Clauses, extension: JsonObject, places: Places): JsonObject {
  const { settings } = draft;
  const { outcomes, rules, exceptions, applicability, fallback, at } = clauses;
  const identity = identityOf(draft);
  const evidence = draft.inputs.filter(isEvidence).map((input) => {
    const id = evidenceIdOf(input);
    const description = input.note?.text ?? id.text;
    return places.of({ id: id.text, description, required: input.type.text === "required" }, input.name);
  });
  const escalation = settings.handoff && {
    triggers: TRIGGERS.filter((trigger) => trigger !== "not-applicable"),
    target: { kind: "human-role", name: settings.handoff.text },
  };
  const document = {
    specVersion: EVALUATED_VERSIONS[0],
    ...identity,
    ...(settings.description && { description: settings.description.text }),
    decision: {
      intent: settings.description?.text ?? identity.title,
      question: settings.question?.text ?? identity.title,
    },
    ...(applicability && { applicability }),
    ...(evidence.length > 0 && { evidenceRequirements: evidence }),
    outcomes,
    rules,
    ...(exceptions.length > 0 && { exceptions }),
    ...(fallback && { fallbackOutcome: fallback.text }),
    ...(escalation && { escalation }),
    metadata: { requiredExtensions: [EXTENSION] },
    extensions: { [EXTENSION]: extension },
  };
  const { id, version, title, description, question, handoff } = settings;
  const members = {
    id,
    version,
    title,
    description,
    decision: question,
    escalation: handoff,
    fallbackOutcome: fallback,
  };
  return places.of(document as object as JsonObject, undefined, {
    ...members,
    outcomes: at,
    rules: at,
    exceptions: at,
  });
}
