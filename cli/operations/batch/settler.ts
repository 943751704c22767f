import { type Failure, ok, type Result } from "../../core/diagnostic/result.ts";
import { admitInputs, type Inputs } from "../../core/evaluate/admit.ts";
import { uncomparableFacts } from "../../core/evaluate/comparable.ts";
import { MIB } from "../../core/json/limits.ts";
import type { Decider } from "../records/decider.ts";
import { type Documents, type Item, onLine, type Settled } from "./item.ts";

const [GROUP_ITEMS, GROUP_BYTES] = [256, 32 * MIB];

export interface SettlerOptions {
  readonly file: string;
  readonly supportedExtensions: readonly string[];
  /** Whether each item needs a whole evaluation, with its trace, its record and the project's rules. */
  readonly inFull: boolean;
}

/** Decides items, and releases them in groups whose records are on disk. */
export class Settler {
  private readonly decider: Decider;
  private readonly options: SettlerOptions;

  constructor(decider: Decider, options: SettlerOptions) {
    [this.decider, this.options] = [decider, options];
  }

  /** A failure is the trail's. The items of that group, and those after it, are not released. */
  settle(items: readonly Item[], release: (group: readonly Settled[]) => void): Failure | undefined {
    if (!this.options.inFull) {
      release(items.map((item) => this.quickly(item)));
      return undefined;
    }
    let [group, records, bytes]: [Settled[], string[], number] = [[], [], 0];
    const flush = (): Failure | undefined => {
      const stored = this.decider.store(records);
      if (stored.ok) release(group);
      [group, records, bytes] = [[], [], 0];
      return stored.ok ? undefined : stored;
    };
    for (const item of items) {
      const { record, ...settled } = this.inFull(item);
      const size = record === undefined ? 0 : Buffer.byteLength(record);
      const isFull = group.length === GROUP_ITEMS || (bytes > 0 && bytes + size > GROUP_BYTES);
      const failure = isFull ? flush() : undefined;
      if (failure) return failure;
      group.push(settled);
      if (record !== undefined) records.push(record);
      bytes += size;
    }
    return flush();
  }

  private refused(item: Item, failure: Failure): Settled {
    return { item, decision: onLine(failure, this.options.file, item.line) };
  }

  private admit(given: Inputs | Documents): Result<Inputs> {
    return "facts" in given
      ? ok(given)
      : admitInputs(this.decider.evaluator.pack, given.offeredFacts, given.offeredEvidence);
  }

  private quickly(item: Item): Settled {
    if (!item.inputs.ok) return { item, decision: item.inputs };
    const given = item.inputs.value;
    if ("disposition" in given) return { item, decision: ok(given) };
    const inputs = this.admit(given);
    if (!inputs.ok) return this.refused(item, inputs);
    const { evaluator } = this.decider;
    const { facts, evidence } = inputs.value;
    const decision = evaluator.decide(facts, evidence, this.options.supportedExtensions);
    if (!decision.ok) return this.refused(item, decision);
    return { item, decision, warnings: uncomparableFacts(evaluator.pack, facts) };
  }

  private inFull(item: Item): Settled & { readonly record?: string | undefined } {
    if (!item.inputs.ok) return { item, decision: item.inputs };
    const given = item.inputs.value;
    if ("disposition" in given) throw new Error("a line that needs a whole evaluation was skimmed");
    const decided =
      "facts" in given
        ? this.decider.decideValues(given.facts, given.evidence)
        : this.decider.decide(given.offeredFacts, given.offeredEvidence);
    if (!decided.ok) return this.refused(item, decided);
    const { report, record } = decided.value;
    return { item, decision: ok(report), report, warnings: report.warnings, record };
  }
}
