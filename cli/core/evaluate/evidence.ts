import { didYouMean } from "../diagnostic/nearest.ts";
import { type CodeAfter, EXIT, type Failure, refuse } from "../diagnostic/result.ts";
import { abbreviate, quote } from "../diagnostic/text.ts";
import type { Locator } from "../json/locate.ts";
import { sorted } from "../json/order.ts";
import { pointerTo } from "../json/pointer.ts";
import { showValue } from "../json/stringify.ts";
import { describeType, isObject, type Json, typeOf } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import { classify } from "./errors.ts";
import type { Truth } from "./truth.ts";
import type { Variable } from "./variable.ts";

export const AVAILABILITIES = ["present", "absent", "unknown"] as const;
export type Availability = (typeof AVAILABILITIES)[number];

export const AVAILABILITY_OF: Readonly<Record<Truth, Availability>> = {
  true: "present",
  false: "absent",
  unknown: "unknown",
};

const UNKNOWN = 2;
const NOT_A_STATE = -1;

/** A position in `AVAILABILITIES`, which is also the position of its truth in `TRUTHS`. */
function stateFor(availability: Json | undefined): number {
  if (availability === "present") return 0;
  if (availability === "absent") return 1;
  return availability === "unknown" ? UNKNOWN : NOT_A_STATE;
}

export interface EvidenceState extends Variable {
  readonly id: string;
}

/** What the evidence document says of each requirement. It is filled once per decision. */
export class EvidenceStates {
  readonly required: readonly EvidenceState[];
  readonly all: readonly EvidenceState[];
  private readonly byId: ReadonlyMap<string, EvidenceState>;

  constructor({ evidenceRequirements }: Pack) {
    this.all = evidenceRequirements.map(({ id }) => ({ id, state: UNKNOWN }));
    this.byId = new Map(this.all.map((state) => [state.id, state]));
    this.required = this.all.filter((_, index) => evidenceRequirements[index]?.required);
  }

  stateOf(id: string): EvidenceState {
    return this.byId.get(id) ?? { id, state: UNKNOWN };
  }

  /** False if the document breaks Core §8.2; `evidenceFault` then says how. */
  fill(evidence: Json | undefined): boolean {
    for (let index = 0; index < this.all.length; index++) (this.all[index] as EvidenceState).state = UNKNOWN;
    if (evidence === undefined) return true;
    if (!isObject(evidence)) return false;
    for (const id in evidence) {
      if (!Object.hasOwn(evidence, id)) continue;
      const variable = this.byId.get(id);
      const state = stateFor(evidence[id]);
      if (variable === undefined || state === NOT_A_STATE) return false;
      variable.state = state;
    }
    return true;
  }
}

export function evidenceFault(pack: Pack, evidence: Json, locate?: Locator): Failure | undefined {
  const fault = (
    code: CodeAfter<"EVALUATION-EVIDENCE">,
    message: string,
    hint: string,
    pointer: string,
    part?: "name",
  ): Failure => {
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
    if (stateFor(evidence[id]) === NOT_A_STATE) {
      const message = `the evidence ${quote(id)} cannot be ${showValue(evidence[id] ?? null)}`;
      return fault("VALUE", message, 'write "present", "absent" or "unknown"', pointerTo([id]));
    }
  }
  return undefined;
}
