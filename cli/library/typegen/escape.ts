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
