import { quote } from "../diagnostic/text.ts";
import { FormulaFault, type Span } from "./syntax.ts";

const WORD = /[\p{L}_?][\p{L}\p{N}\p{M}_]*/uy;
/** A word, a run of spaces or one sign. */
const PIECE = /[\p{L}\p{N}\p{M}_]+|\s+|./suy;
const NUMBER = /(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?/y;
const SPACE = /\s+|\/\/.*/y;
/** A comment of one word, as in `total // 12`, where other languages divide. */
const LIKE_DIVISION = /\/\/ *[\p{L}\p{N}_.]+ *(?:$|[)<>=+*])/muy;
/** A longer name of several words must stand between backticks. */
const LONGEST_BARE_NAME = 500;
const CODE_POINT = /u([\da-fA-F]{4})|U([\da-fA-F]{6})/y;
const ESCAPES: ReadonlyMap<string, string> = new Map([
  ['"', '"'],
  ["'", "'"],
  ["\\", "\\"],
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
]);

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

interface FoundName {
  readonly name: string;
  readonly end: number;
}

/** The text from `start`, one piece longer each time. Any run of spaces counts as one. */
function* beginningsAt(text: string, start: number): Generator<{ beginning: string; end: number }> {
  let beginning = "";
  for (let end = start; end < text.length; ) {
    const piece = matchAt(PIECE, text, end) as string;
    beginning += piece.trim() || " ";
    end += piece.length;
    yield { beginning, end };
  }
}

/**
 * The names that a formula may use: inputs, their members and other formulas. A FEEL name may hold spaces and signs,
 * as in `Monthly Income` or `pre-bureau risk`, so only knowing the names tells where one ends.
 */
export class Vocabulary {
  /** Each way in which a name begins, piece by piece, with the name where that is all of it. */
  private readonly beginnings = new Map<string, string | undefined>();

  constructor(names: Iterable<string> = []) {
    for (const name of names) this.add(name);
  }

  add(name: string): void {
    if (name.length > LONGEST_BARE_NAME) return;
    let whole = "";
    for (const { beginning } of beginningsAt(name, 0)) {
      if (!this.beginnings.has(beginning)) this.beginnings.set(beginning, undefined);
      whole = beginning;
    }
    this.beginnings.set(whole, name);
  }

  longestAt(text: string, start: number): FoundName | undefined {
    let longest: FoundName | undefined;
    for (const { beginning, end } of beginningsAt(text, start)) {
      if (!this.beginnings.has(beginning)) break;
      const name = this.beginnings.get(beginning);
      if (name !== undefined) longest = { name, end };
    }
    return longest;
  }
}

/** Reads the words, numbers, texts and signs of one formula. It always stands at the start of the next one. */
export class Scanner {
  readonly text: string;
  at = 0;
  /** Where the last thing taken ended. */
  end = 0;
  private readonly refusesMisreadings: boolean;

  constructor(text: string, refusesMisreadings: boolean) {
    this.text = text;
    this.refusesMisreadings = refusesMisreadings;
    this.moveTo(0);
  }

  get isDone(): boolean {
    return this.at >= this.text.length;
  }

  moveTo(end: number): void {
    this.end = end;
    this.at = end;
    for (;;) {
      const space = matchAt(SPACE, this.text, this.at);
      if (space?.startsWith("//") && end > 0 && this.refusesMisreadings && this.peek(LIKE_DIVISION)) {
        const hint = "write `floor(a / b)` to divide, or `/* … */` for a comment";
        throw new FormulaFault(this.spanOf(2), "`//` would start a comment", hint);
      }
      if (space !== undefined) this.at += space.length;
      else if (!this.text.startsWith("/*", this.at)) return;
      else {
        const close = this.text.indexOf("*/", this.at + 2);
        if (close < 0) throw new FormulaFault(this.spanOf(2), "this comment is never closed", "end it with `*/`");
        this.at = close + 2;
      }
    }
  }

  spanOf(length: number): Span {
    return { start: this.at, end: this.at + length };
  }

  /** From `start` to the end of the last thing taken. */
  since(start: number): Span {
    return { start, end: this.end };
  }

  /** `pattern` must be sticky. */
  peek(pattern: RegExp): string | undefined {
    return matchAt(pattern, this.text, this.at);
  }

  sees(sign: string): boolean {
    return this.text.startsWith(sign, this.at);
  }

  take(sign: string): boolean {
    if (!this.sees(sign)) return false;
    this.moveTo(this.at + sign.length);
    return true;
  }

  takeOneOf<Sign extends string>(signs: readonly Sign[]): Sign | undefined {
    return signs.find((sign) => this.take(sign));
  }

  get word(): string | undefined {
    return this.peek(WORD);
  }

  takeWord(word: string): boolean {
    return this.word === word && this.take(word);
  }

  takeNumber(): string | undefined {
    const digits = this.peek(NUMBER);
    if (digits !== undefined) this.take(digits);
    return digits;
  }

  /** The longest name here that one of the vocabularies knows, or else one word. */
  peekName(vocabularies: readonly Vocabulary[]): FoundName | undefined {
    const { word } = this;
    if (word === undefined) return undefined;
    let longest = { name: word, end: this.at + word.length };
    for (const vocabulary of vocabularies) {
      const found = vocabulary.longestAt(this.text, this.at);
      if (found && found.end > longest.end) longest = found;
    }
    return longest;
  }

  /** Any name at all may be written between backticks. */
  takeQuotedName(): string | undefined {
    if (!this.sees("`")) return undefined;
    const close = this.text.indexOf("`", this.at + 1);
    if (close < 0) throw new FormulaFault(this.spanOf(1), "this name is never closed", "end it with a backtick");
    const name = this.text.slice(this.at + 1, close);
    this.moveTo(close + 1);
    return name;
  }

  takeText(): string | undefined {
    if (!this.sees('"')) return undefined;
    const { text } = this;
    let value = "";
    let at = this.at + 1;
    while (text[at] !== '"') {
      if (at >= text.length) throw new FormulaFault(this.spanOf(1), "this text is never closed", 'end it with `"`');
      const [character, length] = text[at] === "\\" ? this.escapeAt(at) : [text[at], 1];
      value += character;
      at += length;
    }
    if (!value.isWellFormed()) throw new FormulaFault(this.spanOf(at + 1 - this.at), "this text has half a character");
    this.moveTo(at + 1);
    return value;
  }

  /** A fault at whatever comes next. */
  unexpected(wanted: string, hint?: string): FormulaFault {
    if (this.isDone) {
      const last = { start: Math.max(0, this.end - 1), end: this.end };
      return new FormulaFault(last, `the formula ends where ${wanted} should follow`, hint);
    }
    const found = this.word ?? this.peek(NUMBER) ?? String.fromCodePoint(this.text.codePointAt(this.at) ?? 0);
    return new FormulaFault(this.spanOf(found.length), `expected ${wanted}, not ${quote(found)}`, hint);
  }

  private escapeAt(at: number): readonly [character: string, length: number] {
    const simple = ESCAPES.get(this.text[at + 1] ?? "");
    if (simple !== undefined) return [simple, 2];
    const digits = matchAt(CODE_POINT, this.text, at + 1);
    const codePoint = Number.parseInt(digits?.slice(1) ?? "", 16);
    if (digits !== undefined && codePoint <= 0x10ffff) return [String.fromCodePoint(codePoint), digits.length + 1];
    throw new FormulaFault({ start: at, end: at + 2 }, "this is not an escape", "write `\\\\` for a backslash");
  }
}
