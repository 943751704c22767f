import * as v from "valibot";
import { didYouMean } from "../core/diagnostic/nearest.ts";
import { badArguments, type Failure, ok, type Result } from "../core/diagnostic/result.ts";
import { listed, quote } from "../core/diagnostic/text.ts";
import { describeIssue } from "../core/json/shape.ts";
import { isArray, type Json } from "../core/json/value.ts";
import { Flawed, membersOf } from "../protocol/jsonrpc/members.ts";
import { READING } from "./limits.ts";
import type { Argument, ServedTool } from "./tools.ts";

/** The Go runtime's tools differ over null, and its clients may rely on either reading. */
const REFUSE_NULL_ARGUMENTS = ["experimental_test_packs", "experimental_test_graphs", "experimental_list_graphs"];
const ACCEPT_NULL_EXTENSIONS = ["experimental_evaluate", "experimental_rehearse_graph"];

function unknownArgument(tool: ServedTool, name: string): Failure {
  const names = [...tool.arguments.keys()];
  const hint = didYouMean(name, names) ?? `it takes ${listed(names.map(quote)) || "none"}`;
  return badArguments(`${tool.name} has no argument ${quote(name)}`, hint);
}

function plainValue(tool: ServedTool, { name, field }: Argument, given: Json | Flawed): Result<Json> {
  // A document's own reader reports its repeated members and limits, as it does for one that was sent as text.
  if (given instanceof Flawed)
    return field.isDocument ? ok(given.text) : badArguments(`in ${quote(name)}, ${given.problem}`);
  if (name !== "supported_extensions" || !ACCEPT_NULL_EXTENSIONS.includes(tool.name)) return ok(given);
  return ok(isArray(given) ? given.filter((item) => item !== null) : (given ?? []));
}

function readValue(tool: ServedTool, argument: Argument, given: Json | Flawed): Result<unknown> {
  const value = plainValue(tool, argument, given);
  if (!value.ok) return value;
  const parsed = v.safeParse(argument.schema, value.value, { abortEarly: true });
  if (parsed.success) return ok(parsed.output);
  const { message, hint, part, pointer } = describeIssue(parsed.issues[0], argument.name);
  return badArguments(part === "name" ? `at ${quote(pointer)}, ${message}` : message, hint);
}

/** The command's input, each argument through its field's schema. It touches no file. */
export function readArguments(tool: ServedTool, given: Json | Flawed | undefined): Result<Record<string, unknown>> {
  const omitted = given === undefined || (given === null && !REFUSE_NULL_ARGUMENTS.includes(tool.name));
  const members = omitted ? [] : membersOf(given, READING.json);
  if (members === undefined) return badArguments("`arguments` must be an object");
  const values = new Map<string, unknown>();
  for (const [name, raw] of members) {
    const argument = tool.arguments.get(name);
    if (argument === undefined) return unknownArgument(tool, name);
    if (values.has(argument.key)) return badArguments(`the argument ${quote(name)} appears twice`);
    const value = readValue(tool, argument, raw);
    if (!value.ok) return value;
    values.set(argument.key, value.value);
  }
  const input: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(tool.served.input)) {
    const value = values.get(key);
    if (value === undefined && field.required && field.tool)
      return badArguments(`the argument ${quote(field.tool.name)} is required`);
    input[key] = value ?? field.absent;
  }
  return ok({ ...input, ...tool.preset });
}
