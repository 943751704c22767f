import { BytePattern } from "./byte-pattern.ts";
import { valueIn } from "./skim-scalar.ts";
import type { Json } from "./value.ts";

/** An object's member names so far, which are known to differ. */
export interface NamesSoFar {
  readonly parent: NamesSoFar | undefined;
  readonly name: string;
  readonly steps: Step[];
  /** The step that was taken last. */
  usual: Step | undefined;
}

/** The bytes from one member's value to the next, or to the closing brace, as once checked. */
export interface Step {
  readonly pattern: BytePattern;
  readonly plan: Plan | undefined;
  readonly next: NamesSoFar;
}

const MOST_MEANINGS = 32;
const LONGEST_REMEMBERED = 2048;

/** What is made of the values at one place. A value that keeps coming back is read once, and then recognised by its bytes. */
export class Meanings<T> {
  /** Of the value last met. */
  last: T | undefined = undefined;
  private readonly patterns: BytePattern[] = [];
  private readonly meanings: T[] = [];
  private readonly derive: (value: Json) => T;

  constructor(derive: (value: Json) => T) {
    this.derive = derive;
  }

  /** Where a remembered value that starts at `start` ends, or -1. */
  recognise(view: DataView, start: number, limit: number): number {
    const { patterns } = this;
    for (let index = 0; index < patterns.length; index++) {
      const pattern = patterns[index] as BytePattern;
      const end = start + pattern.length;
      if (end >= limit || !pattern.isAt(view, start)) continue;
      // `12` must not be taken for the start of `120`, `12.5` or `12e1`.
      const next = view.getUint8(end);
      if (next > 0x2c && next !== 0x5d && next !== 0x7d) continue;
      this.last = this.meanings[index];
      return end;
    }
    return -1;
  }

  /** The bytes must be a valid value. */
  read(bytes: Uint8Array, view: DataView, start: number, end: number, remember: boolean): void {
    const meaning = this.derive(valueIn(bytes.subarray(start, end)) ?? null);
    this.last = meaning;
    if (!remember || this.patterns.length === MOST_MEANINGS || end - start > LONGEST_REMEMBERED) return;
    this.patterns.push(new BytePattern(view, start, end));
    this.meanings.push(meaning);
  }
}

/** Which parts of a JSON value a skimmer should point out. */
export class Plan {
  /** Where the value was last met. The reader sets `start` to -1 to find out whether it is met again. */
  start = -1;
  end = -1;
  /** By member name or array index. */
  readonly parts = new Map<string, Plan>();
  /** Whether the reader asked for any of the parts. The skimmer adds the others as it meets them. */
  hasWantedParts = false;
  /** For every other member or item. */
  others: Plan | undefined = undefined;
  meanings: Meanings<unknown> | undefined = undefined;
  /** Called for each array item that this plan describes. False gives up. */
  onItem: (() => boolean) | undefined = undefined;
  /** The beginnings of the objects that have been met here. */
  readonly shape: NamesSoFar = { parent: undefined, name: "", steps: [], usual: undefined };

  part(name: string, plan: Plan = this.parts.get(name) ?? new Plan()): Plan {
    this.hasWantedParts = true;
    this.parts.set(name, plan);
    return plan;
  }

  interpret<T>(derive: (value: Json) => T): Meanings<T> {
    const meanings = new Meanings(derive);
    this.meanings = meanings;
    return meanings;
  }
}
