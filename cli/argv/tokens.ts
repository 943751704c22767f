import { parseArgs } from "node:util";
import type { Command as Declaration } from "cac";
import { didYouMean } from "../core/diagnostic/nearest.ts";
import { badArguments, ok, type Result } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import { flagName } from "./declare.ts";

export interface Tokens {
  /** Every value that each flag was given, in order. */
  readonly flags: ReadonlyMap<string, readonly (string | boolean)[]>;
  readonly positionals: readonly string[];
}

function booleanValue(text: string | undefined): boolean | undefined {
  if (text === undefined || /^(?:1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(?:0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}

/** cac's own parser coerces values and loses a lone `-`, so its declarations drive `parseArgs` instead. */
export function readTokens(declaration: Declaration, args: readonly string[]): Result<Tokens> {
  const types = new Map(
    declaration.options.map(({ rawName, isBoolean }) => [flagName(rawName), isBoolean ? "boolean" : "string"] as const),
  );
  const options = Object.fromEntries(
    Array.from(types, ([name, type]) => [name, name === "help" ? { type, short: "h" } : { type }]),
  );
  const { tokens } = parseArgs({ args: [...args], options, strict: false, allowPositionals: true, tokens: true });
  const flags = new Map<string, (string | boolean)[]>();
  const positionals: string[] = [];
  for (const token of tokens) {
    if (token.kind === "positional") positionals.push(token.value);
    if (token.kind !== "option") continue;
    const type = types.get(token.name);
    if (type === undefined) {
      const hint = didYouMean(
        token.rawName,
        Array.from(types.keys(), (name) => `--${name}`),
      );
      return badArguments(`unknown flag ${quote(token.rawName)}`, hint ?? `see \`jpack ${declaration.name} --help\``);
    }
    const value = type === "boolean" ? booleanValue(token.value) : token.value;
    if (value === undefined)
      return badArguments(`${token.rawName} ${type === "boolean" ? "can only be true or false" : "needs a value"}`);
    flags.set(token.name, [...(flags.get(token.name) ?? []), value]);
  }
  return ok({ flags, positionals });
}
