import { spelledOut } from "../core/diagnostic/escape.ts";

/** What XML forbids, and what could hide or reorder text. Joiners stay, since some scripts and emoji need them. */
const UNSHOWABLE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}]/gu;

/** One line of text, in which every character can be seen. */
export function visible(text: string): string {
  return text.replace(UNSHOWABLE, spelledOut);
}

/** For the content or a quoted attribute of XML or HTML. */
export function escapeMarkup(text: string): string {
  return visible(text).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
