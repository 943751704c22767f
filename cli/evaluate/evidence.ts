import { didYouMean } from "../diagnostic/nearest.ts";
import { EXIT, type Failure, refuse } from "../diagnostic/result.ts";
import { abbreviate, quote } from "../diagnostic/text.ts";
import type { Locator } from "../json/locate.ts";
import { sorted } from "../json/order.ts";
import { pointerTo } from "../json/pointer.ts";
import { showValue } from "../json/stringify.ts";
import { describeType, isObject, type Json, typeOf } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import { classify } from "./errors.ts";
import type { Truth } from "./truth.ts";

export const AVAILABILITIES = ["present", "absent", "unknown"] as const;
export type Availability = (typeof AVAILABILITIES)[number];

export const AVAILABILITY_OF: Readonly<Record<Truth, Availability>> = {
  true: "present",
  false: "absent",
  unknown: "unknown",
};

function truthOf(availability: Json | undefined): Truth | undefined {
  if (availability === "present") return "true";
  if (availability === "absent") return "false";
  return availability === "unknown" ? "unknown" : undefined;
}

export interface EvidenceState {
  readonly id: string;
  truth: Truth;
}

/** What the evidence document says of each requirement. It is filled once per decision. */
export class EvidenceStates {
  readonly required: readonly EvidenceState[];
  private readonly all: readonly EvidenceState[];
  private readonly byId: ReadonlyMap<string, EvidenceState>;

  constructor({ evidenceRequirements }: Pack) {
    this.all = evidenceRequirements.map(({ id }) => ({ id, truth: "unknown" }));
    this.byId = new Map(this.all.map((state) => [state.id, state]));
    this.required = this.all.filter((_, index) => evidenceRequirements[index]?.required);
  }

  stateOf(id: string): EvidenceState {
    return this.byId.get(id) ?? { id, truth: "unknown" };
  }

  /** False if the document breaks Core §8.2; `evidenceFault` then says how. */
  fill(evidence: Json | undefined): boolean {
    for (const state of this.all) state.truth = "unknown";
    if (evidence === undefined) return true;
    if (!isObject(evidence)) return false;
    for (const id in evidence) {
      const state = this.byId.get(id);
      const truth = truthOf(evidence[id]);
      if (state === undefined || truth === undefined) return false;
      state.truth = truth;
    }
    return true;
  }
}

export function evidenceFault(pack: Pack, evidence: Json, locate?: Locator): Failure | undefined {
  const fault = (code: string, message: string, hint: string, pointer: string, part?: "name"): Failure => {
    const advice = { hint, location: locate?.(pointer, part) };
    const failure = refuse(`EVALUATION-EVIDENCE-${code}`, EXIT.malformed, message, advice);
    return classify(failure, "malformed-input", pack.specVersion);
  };
  if (!isObject(evidence)) {
    const message = `the evidence must be an object, not ${describeType(typeOf(evidence))}`;
    return fault("SHAPE", message, 'write {"<requirement>": "present"}', "");
  }
  const declared = new Set(pack.evidenceRequirements.map(({ id }) => id));
  for (const id of sorted(Object.keys(evidence))) {
    if (!declared.has(id)) {
      const hint = didYouMean(id, declared) ?? `it declares ${abbreviate([...declared].join(", "), 200) || "none"}`;
      return fault("KEY", `the pack has no evidence requirement ${quote(id)}`, hint, pointerTo([id]), "name");
    }
    if (truthOf(evidence[id]) === undefined) {
      const message = `the evidence ${quote(id)} cannot be ${showValue(evidence[id] ?? null)}`;
      return fault("VALUE", message, 'write "present", "absent" or "unknown"', pointerTo([id]));
    }
  }
  return undefined;
}
