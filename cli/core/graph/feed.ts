import { EXIT, type Failure, ok, type Result, refuse } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import type { Decision } from "../evaluate/disposition.ts";
import type { Availability } from "../evaluate/evidence.ts";
import { pointerTo, tokensOf } from "../json/pointer.ts";
import { describeType, isArray, isObject, type Json, type JsonObject, member, typeOf } from "../json/value.ts";
import type { Edge } from "./graph.ts";
import type { GraphInputs } from "./inputs.ts";
import type { PlanStep } from "./plan.ts";

export interface FactFeed {
  readonly from: string;
  readonly pointer: string;
  readonly injected: boolean;
  /** An outcome's id or, with `outputs`, the outputs. */
  readonly value?: Json;
  readonly outputs?: true;
}

export interface EvidenceFeed {
  readonly from: string;
  readonly requirement: string;
  readonly state: Availability;
}

/** What a node decides on: the caller's inputs, with what its edges brought. */
export interface Assembled {
  readonly facts: Json;
  /** Undefined if neither the caller nor an edge supplied any. */
  readonly evidence: JsonObject | undefined;
  readonly factFeeds: readonly FactFeed[];
  readonly evidenceFeeds: readonly EvidenceFeed[];
}

/** A caller may not supply a fed fact even when nothing is fed: it would stand in for a decision never made. */
export function factConflict({ from, to }: Edge, fact: string, { nodes, locate }: GraphInputs): Failure | undefined {
  const tokens = tokensOf(fact);
  let value = nodes.get(to)?.facts;
  let depth = 0;
  while (depth < tokens.length && isObject(value)) value = member(value, tokens[depth++] as string);
  if (value === undefined) return undefined;
  const place = pointerTo(tokens.slice(0, depth));
  const obstacle = `${depth === 0 ? "its facts document" : quote(place)} is ${describeType(typeOf(value))}`;
  const [cause, hint] =
    place === fact ? ["the inputs supply it too", "remove it from the inputs"] : [obstacle, "make it an object"];
  const message = `node ${quote(to)} gets ${quote(fact)} from node ${quote(from)}, but ${cause}`;
  return refuse("GRAPH-FACT-CONFLICT", EXIT.malformed, message, { hint, location: locate?.(`/${to}/facts${place}`) });
}

/** Copies the objects on the way, because callers share facts between nodes and between runs. */
function withFact(facts: Json | undefined, [name, ...rest]: readonly string[], value: Json): Json {
  if (name === undefined) return value;
  return { ...(isObject(facts) && facts), [name]: withFact(member(facts, name), rest, value) };
}

/** An output without a value must arrive as missing: to Core, `null` is a value, which `not-equals` would accept. */
export function withoutNulls(value: Json): Json {
  if (isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  const members = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(members.map(([name, inner]) => [name, withoutNulls(inner)]));
}

export function assemble(
  { node, incoming }: PlanStep,
  inputs: GraphInputs,
  decisionOf: (node: string) => Decision | undefined,
): Result<Assembled> {
  let { facts = {}, evidence } = inputs.nodes.get(node) ?? {};
  const factFeeds: FactFeed[] = [];
  const evidenceFeeds: EvidenceFeed[] = [];
  function feed(from: string, pointer: string, value: Json | undefined, cargo?: Pick<FactFeed, "outputs">): void {
    if (value !== undefined) facts = withFact(facts, tokensOf(pointer), value);
    factFeeds.push({ from, pointer, ...cargo, injected: value !== undefined, ...(value !== undefined && { value }) });
  }
  for (const { from, fact, outputs, evidence: fed } of incoming) {
    const decision = decisionOf(from);
    const outcome = decision?.disposition.outcomeId;
    if (fact !== undefined) feed(from, fact, outcome);
    if (outputs !== undefined)
      feed(from, outputs, decision?.outputs && withoutNulls(decision.outputs), { outputs: true });
    if (fed === undefined) continue;
    if (member(evidence, fed.id) !== undefined) {
      const message = `it gets the evidence ${quote(fed.id)} from node ${quote(from)}, but the inputs supply it too`;
      const location = inputs.locate?.(`/${node}/evidence/${fed.id}`, "name");
      return refuse("GRAPH-EVIDENCE-CONFLICT", EXIT.malformed, message, {
        hint: "remove it from the inputs",
        location,
      });
    }
    const state = outcome === undefined ? fed.onUnresolved : "present";
    evidence = { ...evidence, [fed.id]: state };
    evidenceFeeds.push({ from, requirement: fed.id, state });
  }
  return ok({ facts, evidence, factFeeds, evidenceFeeds });
}
