import { printableJson } from "../../core/diagnostic/escape.ts";
import { abbreviate, sanitize } from "../../core/diagnostic/text.ts";

export function literal(text: string): string {
  return printableJson(JSON.stringify(text));
}

/** A one-line comment that the text can neither close nor turn into a directive such as `@ts-ignore`. */
export function comment(text: string): string {
  const line = sanitize(abbreviate(text.replace(/\s+/g, " ").trim(), 300));
  return `/** ${line.replaceAll("*/", "*\\/").replaceAll("@", "\\@")} */`;
}

const indented = (text: string): string => text.replace(/^/gm, "  ");

export function propertyKey(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : literal(name);
}

export function property(name: string, type: string): string {
  // To the compiler every object has a `constructor`, a `toString` and so on, even if the facts leave them out.
  const inherited = name in Object.prototype && !name.startsWith("__") ? ` | Object[${literal(name)}]` : "";
  return `readonly ${propertyKey(name)}?: ${type}${inherited} | undefined;`;
}

export function block(lines: readonly string[]): string {
  return `{\n${indented(lines.join("\n"))}\n}`;
}
