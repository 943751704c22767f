import * as v from "valibot";
import type { RefusalCode } from "../diagnostic/codes.ts";
import { didYouMean } from "../diagnostic/nearest.ts";
import { type ExitCode, ok, type Result, refuse } from "../diagnostic/result.ts";
import { listed, quote } from "../diagnostic/text.ts";
import { locator } from "./locate.ts";
import { isPointer, POINTER, pointerTo } from "./pointer.ts";
import type { Source } from "./source.ts";
import { showValue } from "./stringify.ts";
import { isObject, type Json, type JsonObject } from "./value.ts";

export const ID = /^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/;
export const SEMVER = /^(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)\.(0|[1-9][0-9]*)$/;

// A custom message completes the sentence "<member> …".
export const Text = v.pipe(v.string(), v.nonEmpty("must not be empty"));
export const Id = v.pipe(v.string(), v.regex(ID, "must be lower-case words joined by hyphens"));
export const Semver = v.pipe(v.string(), v.regex(SEMVER, "must be three numbers, such as 1.0.0"));
export const Pointer = v.pipe(
  v.string(),
  v.check(isPointer, "must be a JSON Pointer, such as /order/amount"),
  v.metadata({ pattern: POINTER.source }),
);
export const AnyJson = v.unknown() as v.GenericSchema<Json>;
export const AnyObject = v.custom<JsonObject>(isObject, "must be an object");

type Dataset = Parameters<v.GenericSchema["~run"]>[0];
type Config = Parameters<v.GenericSchema["~run"]>[1];

const NOT_AN_OBJECT = v.never("must be an object");

/** Gives a valibot schema another way to run, leaving what JSON Schema conversion sees. */
function runAs<S extends v.GenericSchema>(schema: S, run: (object: JsonObject, config: Config) => unknown): S {
  const guarded = (dataset: Dataset, config: Config): unknown =>
    isObject(dataset.value) ? run(dataset.value, config) : NOT_AN_OBJECT["~run"](dataset, config);
  return Object.create(schema, { "~run": { value: guarded, enumerable: true }, ...spreadable(schema) });
}

function spreadable(schema: object): PropertyDescriptorMap {
  const { "~run": _, ...rest } = Object.getOwnPropertyDescriptors(schema) as PropertyDescriptorMap;
  return rest;
}

function issueAt(object: JsonObject, key: string, origin: "key" | "value"): v.ObjectPathItem {
  return { type: "object", origin, input: object, key, value: object[key] };
}

/** `v.strictObject`, except that an array is no object and `constructor` is an unknown member like any other. */
export function closed<const E extends v.ObjectEntries>(entries: E): v.StrictObjectSchema<E, undefined> {
  const known = v.object(entries);
  return runAs(v.strictObject(entries), (object, config) => {
    const stray = Object.keys(object).find((name) => !Object.hasOwn(entries, name));
    if (stray === undefined) return known["~run"]({ value: object }, config);
    const names = Object.keys(entries);
    const message = didYouMean(stray, names) ?? (names.length > 0 ? `it may have ${listed(names.map(quote))}` : "");
    const issue = { kind: "schema", type: "unknown_member", message, path: [issueAt(object, stray, "key")] };
    return { typed: false, value: object, issues: [issue] };
  });
}

/** `v.record`, which would drop `constructor` and `__proto__` and accept an array, giving a `Map`. */
export function keyed<V extends v.GenericSchema>(
  key: v.GenericSchema<string>,
  value: V,
): v.GenericSchema<unknown, ReadonlyMap<string, v.InferOutput<V>>> {
  const schema: v.GenericSchema = v.record(key, value);
  return runAs(schema, (object, config) => {
    const map = new Map<string, unknown>();
    for (const [name, item] of Object.entries(object)) {
      const named = key["~run"]({ value: name }, config);
      const parsed = named.issues ? named : value["~run"]({ value: item }, config);
      const step = issueAt(object, name, named.issues ? "key" : "value");
      const issues = parsed.issues?.map((issue) => ({ ...issue, path: [step, ...(issue.path ?? [])] }));
      if (issues) return { typed: false, value: object, issues };
      map.set(name, parsed.value);
    }
    return { typed: true, value: map };
  }) as v.GenericSchema<unknown, ReadonlyMap<string, v.InferOutput<V>>>;
}

export interface Misfit {
  readonly pointer: string;
  readonly part: "name" | "value";
  readonly message: string;
  readonly hint?: string;
}

const TYPE_WORDS: ReadonlyMap<string, string> = new Map([
  ["Array", "an array"],
  ["Object", "an object"],
  ["boolean", "true or false"],
  ["number", "a number"],
  ["string", "a string"],
]);

export function describeIssue(issue: v.BaseIssue<unknown>, base = ""): Misfit {
  const tokens = issue.path?.map((step) => String(step.key)) ?? [];
  const pointer = base + pointerTo(tokens);
  const part = issue.path?.at(-1)?.origin === "key" ? "name" : "value";
  const name = quote(tokens.at(-1) ?? "");
  if (issue.type === "unknown_member") return { pointer, part, message: `unknown member ${name}`, hint: issue.message };
  if (part === "name" && issue.kind === "schema") return { pointer, part, message: `the member ${name} is missing` };
  const subject = part === "name" ? `the name ${name}` : pointer === "" ? "the document" : quote(pointer);
  if (!issue.message.startsWith("Invalid ")) return { pointer, part, message: `${subject} ${issue.message}` };
  const choices = (issue.expected ?? "something else").replace(/^\((.*)\)$/, "$1").split(" | ");
  const wanted = listed(
    choices.map((choice) => TYPE_WORDS.get(choice) ?? choice),
    "or",
  );
  const found = showValue((issue.input ?? null) as Json);
  return { pointer, part, message: `${subject} must be ${wanted}, not ${found}` };
}

export interface Blame {
  readonly source: Source;
  readonly code: RefusalCode;
  readonly exit: ExitCode;
  /** Where the checked value sits in the source, if it is not the whole document. */
  readonly base?: string;
}

export function refuseMisfit({ pointer, part, message, hint }: Misfit, { source, code, exit }: Blame): Result<never> {
  return refuse(code, exit, message, { hint, location: locator(source)(pointer, part) });
}

/** Parses a value with a schema, or refuses at the first misfit with its line and column. */
export function readShape<S extends v.GenericSchema>(schema: S, value: Json, blame: Blame): Result<v.InferOutput<S>> {
  const parsed = v.safeParse(schema, value, { abortEarly: true });
  return parsed.success ? ok(parsed.output) : refuseMisfit(describeIssue(parsed.issues[0], blame.base), blame);
}

export const Digest = v.pipe(
  v.string(),
  v.regex(/^sha256:[0-9a-f]{64}$/, "must be sha256: and 64 lower-case hex digits"),
);
