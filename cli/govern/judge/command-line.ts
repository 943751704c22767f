import { ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { type Json, type JsonObject, member } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import type { CommandEntry } from "../setup/shape.ts";
import { decimalOf, isNumber } from "./numbers.ts";

function wordFor(value: Json): string {
  return (isNumber(value) && decimalOf(value)) || String(value);
}

/** The exact argv for arguments that fit the command's schema. No value can become a flag. */
export function commandLine({ argv, params }: CommandEntry, given: JsonObject): Result<string[]> {
  const [flags, positionals]: [string[], string[]] = [[], []];
  for (const { name, flag } of params) {
    const value = member(given, name);
    if (value === undefined || (flag && value === false)) continue;
    const word = wordFor(value);
    if (word.includes("\0")) return deny("ARGUMENTS", `${quote(name)} must not hold a NUL character`);
    if (!flag && word.startsWith("-")) return deny("ARGUMENTS", `${quote(name)} must not start with \`-\``);
    if (flag) flags.push(value === true ? `--${name}` : `--${name}=${word}`);
    else positionals.push(word);
  }
  return ok([...argv, ...flags, ...(positionals.length > 0 ? ["--", ...positionals] : [])]);
}
