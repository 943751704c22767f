import type { Problem } from "../diagnostic/finding.ts";
import { quote } from "../diagnostic/text.ts";
import { numberKey } from "../json/exact-number.ts";
import { isWindows1252 } from "./decode.ts";
import { isShortened } from "./numbers.ts";
import { type Cell, textOf } from "./sheet.ts";

const DIGITS = /^-?[0-9]+(?:\.[0-9]+)?$/;
/** A spreadsheet keeps 15 digits of a card or account number that is typed as a number. */
const PAST_PRECISION = /^[0-9]{16,}$/;
const ISO_DATE = /^[0-9]{4}-[0-9]{2}-[0-9]{2}/;
const LOCAL_DATE =
  /^(?:[0-9]{1,4}([./-])[0-9]{1,2}\1[0-9]{1,4}\b|[0-9]{1,2}[ -]\p{L}{3,9}[ -][0-9]{2,4}$|\p{L}{3,9} [0-9]{1,2}, [0-9]{4}$)/u;
const FOREIGN = /[^\0->@-\x7f]+/g;
const NOT_ASCII = /[^\0-\x7f]/;
const AS_TEXT = "format the column as text and type the value again";

/** The same for two texts that differ only by case or Unicode form. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return text.normalize("NFKC").toLowerCase().toUpperCase().toLowerCase().normalize("NFKC");
}

/** The same for two texts that differ only by punctuation, spacing or accents. */
function letters(text: string): string {
  return fold(text)
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "");
}

function skeleton(text: string): string {
  return text.replace(FOREIGN, "?").toLowerCase();
}

/** Whether `text`, which has the skeleton of `literal`, is more likely a wrong decoding of it than another word. */
function isGarbled(text: string, literal: string): boolean {
  const western = /^[\0->@-\x7fÀ-ÿ]*$/;
  if (text.length === literal.length && western.test(text) && western.test(literal)) return false;
  return [...text].every((character) => character === "\ufffd" || isWindows1252(character));
}

/** The texts that a pack compares one fact with. */
export class Literals {
  private readonly exact: ReadonlySet<string>;
  /** Undefined where two literals fold alike. */
  private readonly folded = new Map<string, string | undefined>();
  private readonly byNumber = new Map<string, string>();
  private readonly bySkeleton = new Map<string, string>();
  private readonly byLetters: ReadonlyMap<string, string>;
  private readonly date: string | undefined;

  constructor(texts: readonly string[]) {
    this.exact = new Set(texts);
    this.byLetters = new Map(texts.map((text) => [letters(text), text]));
    this.date = texts.find((text) => ISO_DATE.test(text));
    for (const text of texts) {
      const key = fold(text);
      this.folded.set(key, this.folded.has(key) ? undefined : text);
      if (DIGITS.test(text)) this.byNumber.set(numberKey(text), text);
      if (NOT_ASCII.test(text)) this.bySkeleton.set(skeleton(text), text);
    }
  }

  find(text: string): string | undefined {
    return this.exact.has(text) ? text : this.folded.get(fold(text));
  }

  /** For a text that is no literal: the one that was probably meant, as `gold` by `gold.`. */
  nearly(text: string): string | undefined {
    const key = letters(text);
    return key === "" ? undefined : this.byLetters.get(key);
  }

  /** For a cell that is no literal: the signs that it was one until a spreadsheet program rewrote it. */
  damage(cell: Cell): Problem | undefined {
    const text = textOf(cell);
    if (this.byNumber.size > 0) {
      const isRounded = typeof cell !== "string" && PAST_PRECISION.test(text);
      if (isShortened(text) || isRounded) return { message: "has lost some of its digits", hint: AS_TEXT };
      const twin = DIGITS.test(text) ? this.byNumber.get(numberKey(text)) : undefined;
      if (twin !== undefined && (typeof cell !== "string" || twin.replace(/^0+(?=[0-9])/, "") === text)) {
        return { message: `may be the pack's ${quote(twin)} with its zeros dropped`, hint: AS_TEXT };
      }
    }
    if (this.date !== undefined && !ISO_DATE.test(text) && LOCAL_DATE.test(text)) {
      return { message: "is not a date as the pack writes them", hint: `write it like ${quote(this.date)}` };
    }
    if (typeof cell !== "string" && cell.kind === "date" && this.date === undefined) {
      return { message: "is stored as a date, and the pack compares it with other text", hint: AS_TEXT };
    }
    const original = this.bySkeleton.size > 0 ? this.bySkeleton.get(skeleton(text)) : undefined;
    if (original === undefined || !isGarbled(text, original)) return undefined;
    return { message: `may be the pack's ${quote(original)} in another encoding`, hint: "save the file as CSV UTF-8" };
  }
}
