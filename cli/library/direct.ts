import { ok } from "../core/diagnostic/result.ts";
import type { Decision } from "../core/evaluate/disposition.ts";
import { compile, type Evaluator, type EvaluatorParts, extensionFault } from "../core/evaluate/evaluator.ts";
import type { Slot } from "../core/evaluate/slot.ts";
import type { Branch } from "../core/evaluate/slots.ts";
import { MIB } from "../core/json/limits.ts";
import type { Json, JsonObject } from "../core/json/value.ts";
import { isScalar } from "./foreign.ts";
import { snapshot } from "./snapshot.ts";

interface Part {
  readonly name: string;
  readonly index: number;
  readonly slot: Slot | undefined;
  readonly parts: readonly Part[] | undefined;
}

/** Facts that take this much work are not usual. It is far below the evaluator's own limit. */
const UNUSUAL = MIB;

function partOf({ name, index, slot, branches }: Branch): Part {
  return { name, index, slot, parts: branches.length > 0 ? branches.map(partOf) : undefined };
}

function isUsualObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Fills the slots of a part and of those under it, and gives the units of work that it took. */
function fill({ slot, parts }: Part, value: unknown): number {
  const isSimple = isScalar(value) || value === undefined;
  if (!isSimple && (slot !== undefined || !Array.isArray(value))) return UNUSUAL;
  let work = isSimple && slot !== undefined ? slot.store(value) : 0;
  for (const part of parts ?? []) {
    const isHeld = Array.isArray(value) && part.index >= 0 && Object.hasOwn(value, part.index);
    work += fillFrom(part, isHeld ? value[part.index] : undefined);
  }
  return work;
}

/** As `fill`, and quick for the objects on the way to a fact. */
function fillFrom(outer: Part, value: unknown): number {
  const { parts } = outer;
  if (parts === undefined || outer.slot !== undefined || !isUsualObject(value)) return fill(outer, value);
  let work = 0;
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at] as Part;
    const inner = Object.hasOwn(value, part.name) ? value[part.name] : undefined;
    const isLeaf = part.parts === undefined && (typeof inner === "string" || typeof inner === "boolean");
    work += isLeaf ? (part.slot as Slot).store(inner) : fillFrom(part, inner);
  }
  return work;
}

/**
 * Sets an evaluator's variables straight from a caller's objects, and gives up at anything but ordinary objects and
 * arrays that lead to JSON scalars. It has an evaluator to itself, so that a getter which uses the pack spoils nothing.
 */
class DirectDecider {
  private readonly parts: EvaluatorParts;
  private readonly root: Part;
  private busy = false;

  constructor(parts: EvaluatorParts) {
    this.parts = parts;
    this.root = partOf(this.parts.slots.root);
  }

  /** Undefined if the inputs need a closer look. The caller must support the pack's required extensions. */
  decide(facts: unknown, evidence: unknown): Decision | undefined {
    if (this.busy || typeof facts !== "object") return undefined;
    this.busy = true;
    try {
      if (evidence !== undefined && !isUsualObject(evidence)) return undefined;
      if (!this.parts.evidence.fill(evidence as JsonObject | undefined)) return undefined;
      return fillFrom(this.root, facts) < UNUSUAL ? this.parts.resolver.resolve().value : undefined;
    } catch {
      // A getter threw. The closer look says where.
      return undefined;
    } finally {
      this.busy = false;
    }
  }
}

/** Declared inputs are each read once and checked as they are read, so they need no copy. Any refusal declines. */
function decideDeclared(
  evaluator: Evaluator,
  supported: readonly string[],
  facts: unknown,
  evidence: unknown,
): Decision | undefined {
  const copied = evidence === undefined ? ok(undefined) : snapshot("evidence", evidence);
  try {
    const answer = copied.ok ? evaluator.decide(facts as Json, copied.value, supported) : copied;
    return answer.ok ? answer.value : undefined;
  } catch {
    // A getter threw. The closer look says where, and would meet a bug of our own again.
    return undefined;
  }
}

/** The quick way to decide from a caller's objects. It gives undefined where they need a closer look. */
export function directDecider(
  evaluator: Evaluator,
  supported: readonly string[],
): (facts: unknown, evidence: unknown) => Decision | undefined {
  const { pack } = evaluator;
  if (pack.facts) return (facts, evidence) => decideDeclared(evaluator, supported, facts, evidence);
  const parts = extensionFault(pack, supported) ? undefined : compile(pack).parts;
  const decider = parts && new DirectDecider(parts);
  return (facts, evidence) => decider?.decide(facts, evidence);
}
