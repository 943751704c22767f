import { spelledOut } from "../../core/diagnostic/escape.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { Verdict } from "../../govern/judge/verdict.ts";
import type { View } from "../../report/view.ts";

/** Controls, formats, unassigned and private points, every space but U+0020, and whatever fonts draw as nothing. */
const UNSEEN = /(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** JSON for a person to rely on: whole, and with nothing in it that cannot be seen. */
export function visibleJson(value: unknown, indent = true): string {
  return stringify(value, { indent }).replace(UNSEEN, spelledOut);
}

export function paintVerdict(verdict: Verdict, { good, warn, bad, strong }: View): string {
  return strong({ SEAL: good, HOLD: warn, VOID: bad }[verdict](verdict));
}
