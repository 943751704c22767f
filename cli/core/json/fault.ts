import { quote } from "../diagnostic/text.ts";

export type FaultKind = "empty" | "syntax" | "duplicate" | "depth" | "nodes" | "rows" | "string" | "number";

/** Unwinds the exact parser. It never leaves `readJson`. */
export class Fault {
  readonly kind: FaultKind;
  readonly offset: number;
  readonly pointer: string;
  readonly message: string;
  readonly hint: string | undefined;

  constructor(kind: FaultKind, offset: number, pointer: string, message: string, hint?: string) {
    this.kind = kind;
    this.offset = offset;
    this.pointer = pointer;
    this.message = message;
    this.hint = hint;
  }
}

export function describeCharacter(text: string, offset: number): string {
  const point = text.codePointAt(offset);
  if (point === undefined) return "the end of the text";
  const character = String.fromCodePoint(point);
  return /[\p{C}\p{Z}]/u.test(character) ? `U+${point.toString(16).toUpperCase().padStart(4, "0")}` : quote(character);
}

/** What a person probably meant by the text at a syntax error. */
export function syntaxHint(text: string, offset: number): string | undefined {
  const rest = text.slice(offset, offset + 16);
  const before = text.slice(Math.max(0, offset - 256), offset).trimEnd();
  if (/^[\]}]/.test(rest) && before.endsWith(",")) return "remove the comma after the last item";
  if (/^(?:\/[/*]|#)/.test(rest)) return "JSON has no comments";
  if (/^['‘’“”„]/.test(rest)) return 'strings take straight double quotes (")';
  if (/^(?:True|False|None|TRUE|FALSE|NULL)\b/.test(rest)) return "write true, false or null in lower case";
  if (rest.startsWith("\u00a0")) return "this is a no-break space; type an ordinary one";
  if (rest.startsWith("\0") || rest[1] === "\0") return "this looks like UTF-16; save the file as UTF-8";
  if (rest.startsWith("```")) return "this is a Markdown code fence; give the JSON alone";
  if (rest.startsWith("<<<<<<<")) return "the file holds an unresolved merge conflict";
  if (/^[0-9]/.test(rest) && /(?:^|[^0-9])0$/.test(before)) return "a number cannot start with 0";
  return rest === "" ? "the text stops early; a closing bracket or quote may be missing" : undefined;
}
