import type { Refusal } from "../../core/diagnostic/result.ts";
import type { TypeWarning } from "../../core/evaluate/comparable.ts";
import { canonicalText, type Decision, type Disposition } from "../../core/evaluate/disposition.ts";
import type { Target } from "../../core/pack/pack.ts";
import type { Item, ItemResult } from "./item.ts";

const MOST_EXAMPLES = 3;
const MOST_REFUSALS = 20;

export interface Share {
  readonly disposition: Disposition;
  readonly handoffTarget: Target | undefined;
  /** The first items that got it. */
  readonly examples: string[];
  items: number;
}

export interface Mistyped {
  /** As first met. */
  readonly warning: TypeWarning;
  readonly line: number;
  items: number;
}

function nameOf({ id, line }: Item): string {
  return id ?? `line ${line}`;
}

/** What a batch came to, in memory that the pack bounds. */
export class BatchSummary {
  items = 0;
  refused = 0;
  /** The first few. */
  readonly refusals: Refusal[] = [];
  /** By pointer and the type that it had. */
  readonly mistyped = new Map<string, Mistyped>();
  /** For a graph: by node, the items in which it requests a handoff that the result does not show. */
  readonly otherHandoffs = new Map<string, { readonly line: number; items: number }>();
  private readonly byAnswer = new Map<string, Share>();
  /** An evaluator gives equal dispositions as one object, which spares most items the making of a key. */
  private readonly byDisposition = new Map<Disposition, Share>();

  /** The commonest first. */
  get shares(): Share[] {
    const order = (a: Share, b: Share): number =>
      canonicalText(a.disposition) < canonicalText(b.disposition) ? -1 : 1;
    return [...this.byAnswer.values()].sort((a, b) => b.items - a.items || order(a, b));
  }

  add({ item, decision, warnings, otherHandoffs }: ItemResult): void {
    this.items++;
    if (!decision.ok) {
      if (++this.refused <= MOST_REFUSALS) this.refusals.push(decision.refusal);
      return;
    }
    const share = this.byDisposition.get(decision.value.disposition) ?? this.shareOf(decision.value);
    if (++share.items <= MOST_EXAMPLES) share.examples.push(nameOf(item));
    for (const warning of warnings ?? []) {
      const key = `${warning.factType} ${warning.path}`;
      const known = this.mistyped.get(key) ?? { warning, line: item.line, items: 0 };
      known.items++;
      this.mistyped.set(key, known);
    }
    for (const node of otherHandoffs ?? []) {
      const known = this.otherHandoffs.get(node) ?? { line: item.line, items: 0 };
      known.items++;
      this.otherHandoffs.set(node, known);
    }
  }

  private shareOf({ disposition, canonical, handoffTarget }: Decision): Share {
    const key = canonical + canonicalText(handoffTarget ?? null);
    const share = this.byAnswer.get(key) ?? { disposition, handoffTarget, examples: [], items: 0 };
    this.byAnswer.set(key, share);
    this.byDisposition.set(disposition, share);
    return share;
  }
}
