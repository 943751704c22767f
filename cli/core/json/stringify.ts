import { abbreviate, sanitize } from "../diagnostic/text.ts";
import { ExactNumber, numberKey } from "./exact-number.ts";
import { sorted } from "./order.ts";
import type { Json } from "./value.ts";

export interface Layout {
  readonly indent?: boolean;
  readonly sortKeys?: boolean;
}

interface Writer extends Layout {
  readonly number: (token: string) => string;
}

function write(value: unknown, writer: Writer, margin: string): string {
  if (value instanceof ExactNumber) return writer.number(value.text);
  if (typeof value === "number" && Number.isFinite(value)) return writer.number(String(value));
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  const inner = writer.indent ? `${margin}  ` : "";
  const wrap = (open: string, parts: string[], close: string): string =>
    parts.length === 0 ? open + close : `${open}${inner}${parts.join(`,${inner}`)}${margin}${close}`;
  if (Array.isArray(value)) {
    const items = value.map((item) => write(item, writer, inner));
    return wrap("[", items, "]");
  }
  const object = value as Readonly<Record<string, unknown>>;
  const names = Object.keys(object).filter((name) => object[name] !== undefined);
  const members = (writer.sortKeys ? sorted(names) : names).map(
    (name) => `${JSON.stringify(name)}:${writer.indent ? " " : ""}${write(object[name], writer, inner)}`,
  );
  return wrap("{", members, "}");
}

function holdsExactNumber(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (value instanceof ExactNumber) return true;
  if (Array.isArray(value)) return value.some(holdsExactNumber);
  for (const name in value) if (holdsExactNumber((value as Record<string, unknown>)[name])) return true;
  return false;
}

/** `JSON.stringify`, with numbers as they were written and U+2028 and U+2029 escaped. */
export function stringify(value: unknown, layout: Layout = {}): string {
  const text =
    layout.sortKeys || holdsExactNumber(value)
      ? write(value, { ...layout, number: (token) => token }, layout.indent ? "\n" : "")
      : JSON.stringify(value, null, layout.indent ? 2 : undefined);
  return escapeLineSeparators(text);
}

function escapeLineSeparators(text: string): string {
  return text.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

/** The same for a value that holds no number from a user's document, which spares the search for one. */
export function stringifyOwn(value: object): string {
  return escapeLineSeparators(JSON.stringify(value));
}

const ITEMS_IN_A_PIECE = 256;

function holdsLongList(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return (Array.isArray(value) && value.length > ITEMS_IN_A_PIECE) || Object.values(value).some(holdsLongList);
}

/** The text of `stringify` in pieces, so that a report with a long list is never one string in memory. */
export function* stringifyInPieces(value: unknown, layout: Pick<Layout, "indent">, margin = ""): Generator<string> {
  const whole = (part: unknown): string => {
    const text = stringify(part, layout);
    return layout.indent ? text.replaceAll("\n", `\n${margin}`) : text;
  };
  if (!holdsLongList(value)) return yield whole(value);
  const closing = layout.indent ? `\n${margin}` : "";
  const isList = Array.isArray(value);
  let separator = isList ? "[" : "{";
  if (isList && value.length > ITEMS_IN_A_PIECE && !holdsLongList(value[0])) {
    for (let from = 0; from < value.length; from += ITEMS_IN_A_PIECE) {
      yield separator;
      yield whole(value.slice(from, from + ITEMS_IN_A_PIECE)).slice(1, -1 - closing.length);
      separator = ",";
    }
  } else {
    for (const [name, part] of Object.entries(value)) {
      if (part === undefined && !isList) continue;
      const label = isList ? "" : `${stringify(name)}:${layout.indent ? " " : ""}`;
      yield `${separator}${closing && `${closing}  `}${label}`;
      yield* stringifyInPieces(part ?? null, layout, `${margin}  `);
      separator = ",";
    }
  }
  yield closing + (isList ? "]" : "}");
}

/** Equal for two values exactly when they are equal under Core §7.4. */
export function equalityKey(value: Json): string {
  return write(value, { sortKeys: true, number: numberKey }, "");
}

/** A user's value, for use inside a message. */
export function showValue(value: Json): string {
  return sanitize(abbreviate(stringify(value)));
}

/** Valid JSON text without its whitespace: member order, escapes and number spellings survive. */
export function minify(text: string): string {
  let kept = "";
  let from = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit === 0x22) inString = !inString;
    else if (unit === 0x5c) at++;
    else if (unit <= 0x20 && !inString) {
      kept += text.slice(from, at);
      from = at + 1;
    }
  }
  return kept + text.slice(from);
}
