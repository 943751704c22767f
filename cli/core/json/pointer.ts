import { isArray, type Json, member } from "./value.ts";

export const POINTER = /^(?:\/(?:[^~/]|~0|~1)*)*$/;
const INDEX = /^(?:0|[1-9][0-9]*)$/;

/** The same language as `POINTER`, without a regular expression's stack on a very long text. */
export function isPointer(text: string): boolean {
  return (text === "" || text.startsWith("/")) && !/~(?![01])/.test(text);
}

export function tokensOf(pointer: string): string[] {
  const tokens = pointer.split("/").slice(1);
  return pointer.includes("~") ? tokens.map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~")) : tokens;
}

export function pointerTo(tokens: readonly (string | number)[]): string {
  return tokens.map((token) => `/${String(token).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** The array position that a token names, or -1. */
export function arrayIndex(token: string): number {
  return INDEX.test(token) ? Number(token) : -1;
}

export function select(document: Json, pointer: string): Json | undefined {
  return selectTokens(document, tokensOf(pointer));
}

export function selectTokens(document: Json, tokens: readonly string[]): Json | undefined {
  let value: Json | undefined = document;
  for (const token of tokens) value = isArray(value) ? value[arrayIndex(token)] : member(value, token);
  return value;
}

export function isAncestor(ancestor: string, pointer: string): boolean {
  return pointer.startsWith(`${ancestor}/`);
}
