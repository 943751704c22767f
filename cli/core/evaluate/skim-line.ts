import { LONGEST_SKIMMED, Skimmer } from "../json/skim.ts";
import { Plan } from "../json/skim-plan.ts";
import type { Decision } from "./disposition.ts";
import type { Evaluator } from "./evaluator.ts";
import { type SkimmingEvaluator, skimmingEvaluator } from "./skimming.ts";

const LONGEST_ID = 256;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/** Decides `{"id"?, "facts", "evidence"?}` straight from its bytes. */
export class LineSkimmer {
  /** The last line's id, as UTF-8 in its bytes. The two are equal if it had none. */
  idStart = 0;
  idEnd = 0;
  private readonly skimmer = new Skimmer();
  private readonly line = new Plan();
  private readonly id = this.line.part("id");
  private readonly unusual = new Plan();
  private readonly evaluator: SkimmingEvaluator;

  constructor(evaluator: SkimmingEvaluator) {
    this.evaluator = evaluator;
    this.line.part("facts", evaluator.facts);
    this.line.part("evidence", evaluator.evidence);
    this.line.others = this.unusual;
  }

  /** Undefined for a line that must be read in full: an invalid or unusual one, or one with a fact of the wrong type. */
  decide(bytes: Uint8Array, start: number, end: number): Decision | undefined {
    const { skimmer, evaluator, id, unusual } = this;
    evaluator.forget();
    id.start = -1;
    unusual.start = -1;
    if (end - start > LONGEST_SKIMMED || !skimmer.skim(this.line, bytes, start, end) || unusual.start >= 0)
      return undefined;
    this.idStart = id.start < 0 ? 0 : id.start + 1;
    this.idEnd = id.start < 0 ? 0 : id.end - 1;
    if (
      id.start >= 0 &&
      (bytes[id.start] !== QUOTE || this.idEnd === this.idStart || this.idEnd - this.idStart > LONGEST_ID)
    )
      return undefined;
    for (let at = this.idStart; at < this.idEnd; at++) if (bytes[at] === BACKSLASH) return undefined;
    const decision = evaluator.decide(bytes, start);
    return evaluator.mistyped ? undefined : decision;
  }
}

/** Undefined for a pack whose lines must all be read in full. */
export function lineSkimmer(evaluator: Evaluator): LineSkimmer | undefined {
  const skimming = skimmingEvaluator(evaluator);
  return skimming && new LineSkimmer(skimming);
}
