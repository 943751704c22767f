import type { Refusal } from "../../core/diagnostic/result.ts";
import type { TypeWarning } from "../../core/evaluate/comparable.ts";
import { canonicalText, type Disposition } from "../../core/evaluate/disposition.ts";
import type { Target } from "../../core/pack/pack.ts";
import type { Item, ItemResult } from "./item.ts";

const [MOST_EXAMPLES, MOST_REFUSALS] = [3, 20];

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
  /** An evaluator gives equal dispositions as one object. */
  private readonly byDisposition = new Map<Disposition, Share>();

  /** The commonest first. */
  get shares(): Share[] {
    const order = (a: Share, b: Share): number =>
      canonicalText(a.disposition) < canonicalText(b.disposition) ? -1 : 1;
    return [...this.byDisposition.values()].sort((a, b) => b.items - a.items || order(a, b));
  }

  add({ item, decision, warnings }: ItemResult): void {
    this.items++;
    if (!decision.ok) {
      if (++this.refused <= MOST_REFUSALS) this.refusals.push(decision.refusal);
      return;
    }
    const { disposition, handoffTarget } = decision.value;
    const share = this.byDisposition.get(disposition) ?? { disposition, handoffTarget, examples: [], items: 0 };
    if (share.items === 0) this.byDisposition.set(disposition, share);
    if (++share.items <= MOST_EXAMPLES) share.examples.push(nameOf(item));
    for (const warning of warnings ?? []) {
      const key = `${warning.factType} ${warning.path}`;
      const known = this.mistyped.get(key) ?? { warning, line: item.line, items: 0 };
      known.items++;
      this.mistyped.set(key, known);
    }
  }
}
