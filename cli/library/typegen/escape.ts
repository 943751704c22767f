import { abbreviate, sanitize } from "../../diagnostic/text.ts";

/** JSON text that means the same, with nothing in it that an editor or a terminal would hide or act on. */
export function visibleJson(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[^\n -~]/gu, (character) =>
    sanitize(character) === character ? character : character.split("").map(escaped).join(""),
  );
}

export function literal(text: string): string {
  return visibleJson(JSON.stringify(text));
}

/** A one-line comment that the text can neither close nor turn into a directive such as `@ts-ignore`. */
export function comment(text: string): string {
  const line = sanitize(abbreviate(text.replace(/\s+/g, " ").trim(), 300));
  return `/** ${line.replaceAll("*/", "*\\/").replaceAll("@", "\\@")} */`;
}
