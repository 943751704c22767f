import * as v from "valibot";
import type { RefusalCode } from "../core/diagnostic/codes.ts";
import { stringify } from "../core/json/stringify.ts";
import type { DocumentRef } from "../workspace/documents.ts";

/** How one door spells an input, and the schema that turns what it receives into the value. */
export interface Spelling<T> {
  readonly name: string;
  readonly schema: v.GenericSchema<unknown, T>;
}

/** One input of a command. A door that has no spelling for it passes `absent`. */
export interface Field<T> {
  readonly help: string;
  /** What an agent is told, if `help` speaks of files or flags. */
  readonly toolHelp?: string | undefined;
  /** A cac declaration: `--id <id>`, `--rehearsal`, `<file>`, `[pack]` or `<...files>`. */
  readonly argv?: Spelling<T> | undefined;
  /** An MCP argument. */
  readonly tool?: Spelling<T> | undefined;
  readonly absent: T;
  /** `tool` where the command line has another way to give the same thing. */
  readonly required?: boolean | "tool";
  /** Whether it is a JSON document, which MCP takes as text or as a value. */
  readonly isDocument?: boolean;
  /** Whether a repeated flag accumulates. Otherwise the last wins. */
  readonly repeats?: boolean;
  /** The code for a bad or missing value, if not `INVOCATION-ARGUMENTS`. */
  readonly code?: RefusalCode | undefined;
}

export type Fields = Readonly<Record<string, Field<unknown>>>;
export type InputOf<F extends Fields> = { readonly [K in keyof F]: F[K] extends Field<infer T> ? T : never };

export interface Declaration {
  readonly argv?: string;
  readonly tool?: string;
  readonly help: string;
  readonly toolHelp?: string;
  readonly code?: RefusalCode;
}

type Schema<T> = v.GenericSchema<unknown, T>;

/** A field of any type. `onArgv` is given a string, a Boolean for a bare flag, or strings if it repeats. */
export function field<T>(
  { argv, tool, help, toolHelp, code }: Declaration,
  onArgv: Schema<T>,
  onTool: Schema<T>,
  absent: T,
): Field<T> {
  return {
    help,
    toolHelp,
    argv: argv === undefined ? undefined : { name: argv, schema: onArgv },
    tool: tool === undefined ? undefined : { name: tool, schema: onTool },
    absent,
    code,
  };
}

export function required<T>(optional: Field<T | undefined>): Field<T> {
  return { ...optional, required: true } as Field<T>;
}

const Blankable = v.pipe(
  v.string(),
  v.transform((given) => given || undefined),
);

/** On argv an empty value means not given. Over MCP it is refused, unless `blank` is "omitted": then null is too. */
export function text(declaration: Declaration, blank: "refused" | "omitted" = "refused"): Field<string | undefined> {
  const lenient = v.pipe(
    v.nullable(v.string()),
    v.transform((given) => given || undefined),
  );
  const strict = v.pipe(v.string(), v.nonEmpty("must not be empty"));
  return field<string | undefined>(declaration, Blankable, blank === "omitted" ? lenient : strict, undefined);
}

export function flag(declaration: Declaration): Field<boolean> {
  return field(declaration, v.boolean(), v.boolean(), false);
}

export function list(declaration: Declaration): Field<readonly string[]> {
  const strings = v.array(v.string());
  return { ...field<readonly string[]>(declaration, strings, strings, []), repeats: true };
}

/** Over MCP, null and "" mean not given. */
export function choice<const T extends string, const D extends T | undefined>(
  declaration: Declaration,
  options: readonly T[],
  absent: D,
): Field<T | D> {
  const lenient = v.pipe(
    v.unknown(),
    v.metadata({ type: "string", enum: [...options] }),
    v.transform((given) => (given === null || given === "" ? undefined : given)),
    v.optional(v.picklist(options)),
    v.transform((given) => given ?? absent),
  );
  return field<T | D>(declaration, v.picklist(options), lenient, absent);
}

export function integer(
  declaration: Declaration,
  least: number,
  most: number = Number.MAX_SAFE_INTEGER,
): Field<number | undefined> {
  const range = `must be a whole number ${most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`}`;
  const number = v.pipe(v.number(range), v.integer(range), v.minValue(least, range), v.maxValue(most, range));
  // Text that is no number at all is a schema issue, which argv reports as a bad argument whatever the field's code.
  const digits = v.custom<string>((given) => typeof given === "string" && /^[+-]?\d+$/.test(given), range);
  return field<number | undefined>(declaration, v.pipe(digits, v.transform(Number), number), number, undefined);
}

function inlineDocument(declaration: Declaration): Schema<DocumentRef> {
  return v.pipe(
    v.unknown(),
    v.check((given) => given !== null, "must not be null"),
    v.transform((given) => ({
      name: declaration.tool ?? "",
      text: typeof given === "string" ? given : stringify(given),
    })),
  );
}

/** On argv an empty path means not given, unless `blank` is "kept": then reading it fails. */
export function document(
  declaration: Declaration,
  blank: "kept" | "omitted" = "omitted",
): Field<DocumentRef | undefined> {
  const onArgv = v.pipe(
    v.string(),
    v.transform((path) => (path || blank === "kept" ? { path } : undefined)),
  );
  return {
    ...field<DocumentRef | undefined>(declaration, onArgv, inlineDocument(declaration), undefined),
    isDocument: true,
  };
}

/** On argv the flag may be repeated. Over MCP it is one document. */
export function documents(declaration: Declaration): Field<readonly DocumentRef[]> {
  const onArgv = v.pipe(
    v.array(v.string()),
    v.transform((paths) => paths.filter(Boolean).map((path) => ({ path }))),
  );
  const onTool = v.pipe(
    inlineDocument(declaration),
    v.transform((given) => [given]),
  );
  return { ...field<readonly DocumentRef[]>(declaration, onArgv, onTool, []), isDocument: true, repeats: true };
}
