import { sanitize } from "./text.ts";

/** As JSON would spell it: `\u202e`. */
export function spelledOut(characters: string): string {
  return characters.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** JSON text that means the same, with nothing in it that an editor or a terminal would hide or act on. */
export function printableJson(text: string): string {
  return text.replace(/[^\n -~]/gu, (character) =>
    sanitize(character) === character ? character : spelledOut(character),
  );
}
