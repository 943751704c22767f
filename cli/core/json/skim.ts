import { BytePattern, viewOf } from "./byte-pattern.ts";
import { DOUBTFUL } from "./scan.ts";
import { type NamesSoFar, Plan, type Step } from "./skim-plan.ts";
import { skipBlanks, stringEnd, valueIn, wordEnd } from "./skim-scalar.ts";

/** With these two, no limit of the strict reader or of the evaluator can be reached. The caller checks the first. */
export const LONGEST_SKIMMED = 65_536;
const DEEPEST = 32;
const MOST_STEPS = 16_384;
const MOST_BRANCHES = 64;

/**
 * Checks JSON as strictly as `readJson` does, and notes where the planned parts lie, without building a value. Records
 * mostly repeat their member names and layout, so it learns each layout once and from then on only compares bytes.
 * Whatever is invalid, or merely unusual, is DOUBTFUL: the caller then uses `readJson`.
 */
export class Skimmer {
  bytes: Uint8Array = new Uint8Array(0);
  private view = viewOf(this.bytes);
  private limit = 0;
  private steps = 0;

  /** Whether `bytes` holds exactly one valid value from `start` to `end`. */
  skim(plan: Plan, bytes: Uint8Array, start: number, end: number): boolean {
    if (this.bytes !== bytes) this.view = viewOf(bytes);
    this.bytes = bytes;
    this.limit = end;
    const after = this.value(plan, skipBlanks(bytes, start, end), 0);
    return after !== DOUBTFUL && skipBlanks(bytes, after, end) === end;
  }

  private value(plan: Plan, start: number, depth: number): number {
    const { bytes, view, limit } = this;
    const { meanings } = plan;
    let end = meanings === undefined ? DOUBTFUL : meanings.recognise(view, start, limit);
    if (end === DOUBTFUL) {
      if (start >= limit || depth > DEEPEST) return DOUBTFUL;
      const first = bytes[start];
      if (first === 0x22) end = stringEnd(bytes, start, limit);
      else if (first === 0x7b) end = this.object(plan, start + 1, depth + 1);
      else if (first === 0x5b) end = this.array(plan, start + 1, depth + 1);
      else end = wordEnd(bytes, view, start, limit);
      if (meanings !== undefined && end !== DOUBTFUL) {
        if (end - start > LONGEST_SKIMMED) return DOUBTFUL;
        meanings.read(bytes, view, start, end, !plan.hasWantedParts);
      }
    }
    plan.start = start;
    plan.end = end;
    return end;
  }

  private object(owner: Plan, from: number, depth: number): number {
    const { bytes, view, limit } = this;
    let shape = owner.shape;
    for (let at = from; at !== DOUBTFUL; ) {
      const usual = shape.usual;
      const expected = usual !== undefined && at + usual.pattern.length <= limit && usual.pattern.isAt(view, at);
      const step = expected ? usual : this.otherStep(owner, shape, at);
      if (step === undefined) break;
      at += step.pattern.length;
      if (step.plan === undefined) return at;
      if (at < limit && (bytes[at] as number) <= 0x20) at = skipBlanks(bytes, at, limit);
      at = this.value(step.plan, at, depth);
      shape = step.next;
    }
    return DOUBTFUL;
  }

  private otherStep(owner: Plan, shape: NamesSoFar, at: number): Step | undefined {
    let step: Step | undefined;
    for (let index = 0; index < shape.steps.length; index++) {
      const known = shape.steps[index] as Step;
      if (at + known.pattern.length <= this.limit && known.pattern.isAt(this.view, at)) step = known;
    }
    step ??= this.learn(owner, shape, at);
    shape.usual = step;
    return step;
  }

  private learn(owner: Plan, shape: NamesSoFar, start: number): Step | undefined {
    if (this.steps === MOST_STEPS || shape.steps.length === MOST_BRANCHES) return undefined;
    const { bytes } = this;
    const after = (from: number, byte: number): number => {
      const at = skipBlanks(bytes, from, this.limit);
      return from !== DOUBTFUL && at < this.limit && bytes[at] === byte ? at + 1 : DOUBTFUL;
    };
    const keep = (end: number, plan: Plan | undefined, next: NamesSoFar): Step => {
      const step = { pattern: new BytePattern(this.view, start, end), plan, next };
      shape.steps.push(step);
      this.steps++;
      return step;
    };
    if (after(start, 0x7d) !== DOUBTFUL) return keep(after(start, 0x7d), undefined, shape);
    const opened = after(shape.parent ? after(start, 0x2c) : start, 0x22);
    const closed = opened === DOUBTFUL ? DOUBTFUL : stringEnd(bytes, opened - 1, this.limit);
    const colon = after(closed, 0x3a);
    const name = colon === DOUBTFUL ? undefined : valueIn(bytes.subarray(opened - 1, closed));
    if (typeof name !== "string") return undefined;
    for (let earlier = shape; earlier.parent; earlier = earlier.parent) if (earlier.name === name) return undefined;
    const plan = owner.parts.get(name) ?? owner.others ?? new Plan();
    owner.parts.set(name, plan);
    return keep(skipBlanks(bytes, colon, this.limit), plan, { parent: shape, name, steps: [], usual: undefined });
  }

  private array(owner: Plan, from: number, depth: number): number {
    const { bytes } = this;
    let at = skipBlanks(bytes, from, this.limit);
    if (at < this.limit && bytes[at] === 0x5d) return at + 1;
    for (let index = 0; ; index++) {
      const plan = (owner.hasWantedParts ? owner.parts.get(String(index)) : undefined) ?? this.othersOf(owner);
      at = this.value(plan, at, depth);
      if (at === DOUBTFUL || plan.onItem?.() === false) return DOUBTFUL;
      at = skipBlanks(bytes, at, this.limit);
      if (at >= this.limit) return DOUBTFUL;
      if (bytes[at] !== 0x2c) return bytes[at] === 0x5d ? at + 1 : DOUBTFUL;
      at = skipBlanks(bytes, at + 1, this.limit);
    }
  }

  private othersOf(owner: Plan): Plan {
    owner.others ??= new Plan();
    return owner.others;
  }
}
