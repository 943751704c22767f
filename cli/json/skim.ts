import { BytePattern, type Bytes, viewOf } from "./byte-pattern.ts";
import { DOUBTFUL } from "./scan.ts";
import { skipBlanks, stringEnd, valueIn, wordEnd } from "./skim-scalar.ts";

/** Which parts of a JSON value a skimmer should point out. */
export class Plan {
  /** Where the value was last met. The reader sets `start` to -1 to find out whether it is met again. */
  start = -1;
  end = -1;
  /** By member name or array index. */
  readonly parts = new Map<string, Plan>();
  /** For every other member or item. */
  others: Plan | undefined = undefined;
  /** Called for each array item that this plan describes. False gives up. */
  onItem: (() => boolean) | undefined = undefined;
  /** The beginnings of the objects that have been met here. */
  readonly shape: Shape = { parent: undefined, name: "", steps: [] };

  part(name: string): Plan {
    const plan = this.parts.get(name) ?? new Plan();
    this.parts.set(name, plan);
    return plan;
  }
}

/** An object's member names so far, which are known to differ. */
interface Shape {
  readonly parent: Shape | undefined;
  readonly name: string;
  readonly steps: Step[];
}

/** The bytes from one member's value to the next, or to the closing brace, as once checked. */
interface Step {
  readonly pattern: BytePattern;
  readonly plan: Plan | undefined;
  readonly next: Shape;
}

/** With these two, no limit of the strict reader or of the evaluator can be reached. The caller checks the first. */
export const LONGEST_SKIMMED = 65_536;
const DEEPEST = 32;
const [MOST_STEPS, MOST_BRANCHES] = [16_384, 64];

/**
 * Checks JSON as strictly as `readJson` does, and notes where the planned parts lie, without building a value. Records
 * mostly repeat their member names and layout, so it learns each layout once and from then on only compares bytes.
 * Whatever is invalid, or merely unusual, is DOUBTFUL: the caller then uses `readJson`.
 */
export class Skimmer {
  input: Bytes = viewOf(new Uint8Array(0));
  private limit = 0;
  private steps = 0;

  /** Whether `bytes` holds exactly one valid value from `start` to `end`. */
  skim(plan: Plan, bytes: Uint8Array, start: number, end: number): boolean {
    if (this.input.bytes !== bytes) this.input = viewOf(bytes);
    this.limit = end;
    const after = this.value(plan, skipBlanks(bytes, start, end), 0);
    return after !== DOUBTFUL && skipBlanks(bytes, after, end) === end;
  }

  private value(plan: Plan, start: number, depth: number): number {
    const { bytes, view } = this.input;
    if (start >= this.limit || depth > DEEPEST) return DOUBTFUL;
    const first = bytes[start];
    let end: number;
    if (first === 0x22) end = stringEnd(bytes, start, this.limit);
    else if (first === 0x7b) end = this.object(plan, start + 1, depth + 1);
    else if (first === 0x5b) end = this.array(plan, start + 1, depth + 1);
    else end = wordEnd(bytes, view, start, this.limit);
    plan.start = start;
    plan.end = end;
    return end;
  }

  private object(owner: Plan, from: number, depth: number): number {
    const { bytes, view } = this.input;
    const { limit } = this;
    let shape = owner.shape;
    for (let at = from; at !== DOUBTFUL; ) {
      let step: Step | undefined;
      for (let index = 0; index < shape.steps.length && step === undefined; index++) {
        const known = shape.steps[index] as Step;
        if (at + known.pattern.length > limit || !known.pattern.isAt(view, at)) continue;
        step = known;
        // Moving a match forward keeps the usual layout first.
        if (index > 0) shape.steps.splice(index - 1, 2, known, shape.steps[index - 1] as Step);
      }
      step ??= this.learn(owner, shape, at);
      if (step === undefined) break;
      at += step.pattern.length;
      if (step.plan === undefined) return at;
      if (at < limit && (bytes[at] as number) <= 0x20) at = skipBlanks(bytes, at, limit);
      at = this.value(step.plan, at, depth);
      shape = step.next;
    }
    return DOUBTFUL;
  }

  private learn(owner: Plan, shape: Shape, start: number): Step | undefined {
    if (this.steps === MOST_STEPS || shape.steps.length === MOST_BRANCHES) return undefined;
    const { bytes } = this.input;
    const after = (from: number, byte: number): number => {
      const at = skipBlanks(bytes, from, this.limit);
      return from !== DOUBTFUL && at < this.limit && bytes[at] === byte ? at + 1 : DOUBTFUL;
    };
    const keep = (end: number, plan: Plan | undefined, next: Shape): Step => {
      const step = { pattern: new BytePattern(this.input, start, end), plan, next };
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
    const plan = owner.parts.get(name) ?? owner.others ?? owner.part(name);
    return keep(skipBlanks(bytes, colon, this.limit), plan, { parent: shape, name, steps: [] });
  }

  private array(owner: Plan, from: number, depth: number): number {
    const { bytes } = this.input;
    let at = skipBlanks(bytes, from, this.limit);
    if (at < this.limit && bytes[at] === 0x5d) return at + 1;
    for (let index = 0; ; index++) {
      const plan = (owner.parts.size > 0 ? owner.parts.get(String(index)) : undefined) ?? this.othersOf(owner);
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
