import { parseArgs } from "node:util";
import type { Command as Declaration } from "cac";
import * as v from "valibot";
import { didYouMean } from "../core/diagnostic/nearest.ts";
import { badArguments, EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { listed, quote } from "../core/diagnostic/text.ts";
import type { Command } from "../door/command.ts";
import { argvFields, flagName, type Spelled } from "./declare.ts";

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

function readValue({ field, usage }: Spelled, given: unknown, example: string): Result<unknown> {
  const fail = (message: string, code = field.code, hint?: string): Failure =>
    refuse(code ?? "INVOCATION-ARGUMENTS", EXIT.malformed, `${usage.split(" ")[0]} ${message}`, { hint });
  const parsed =
    given === undefined || !field.argv ? undefined : v.safeParse(field.argv.schema, given, { abortEarly: true });
  if (parsed && !parsed.success) {
    const [{ type, message, expected }] = parsed.issues;
    const rule = type === "picklist" ? `must be ${listed(expected?.match(/[^"() |]+/g) ?? [], "or")}` : message;
    return fail(`${rule}, not ${quote(String(given))}`, type === "custom" ? "INVOCATION-ARGUMENTS" : field.code);
  }
  if (parsed?.output !== undefined) return ok(parsed.output);
  return field.required === true ? fail("is required", field.code, `for example: ${example}`) : ok(field.absent);
}

/** What is wrong with the number of arguments. */
export function arityFault(command: Command, given: readonly string[]): Failure | undefined {
  const { positionals } = argvFields(command);
  const hint = `for example: ${command.example}`;
  const missing = positionals[given.length]?.usage;
  if (missing?.startsWith("<")) return badArguments(`the argument ${missing} is missing`, hint);
  const extra = positionals.some(({ usage }) => usage.includes("...")) ? undefined : given[positionals.length];
  return extra === undefined ? undefined : badArguments(`unexpected argument ${quote(extra)}`, hint);
}

/** The command's input, each value through its field's schema. */
export function readInput(command: Command, tokens: Tokens): Result<Record<string, unknown>> {
  const { flags, positionals } = argvFields(command);
  const given = [
    ...positionals.map((spelled, index) => {
      const rest = tokens.positionals.slice(index);
      return [spelled, spelled.usage.includes("...") && rest.length > 0 ? rest : rest[0]] as const;
    }),
    ...flags.map((spelled) => {
      const values = tokens.flags.get(flagName(spelled.usage));
      return [spelled, spelled.field.repeats ? values : values?.at(-1)] as const;
    }),
  ];
  const input = Object.fromEntries(Object.entries(command.input).map(([key, field]) => [key, field.absent]));
  for (const [spelled, raw] of given) {
    const value = readValue(spelled, raw, command.example);
    if (!value.ok) return value;
    input[spelled.key] = value.value;
  }
  return ok(input);
}
