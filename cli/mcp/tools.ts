import type { Field, Spelling } from "../operations/field.ts";
import type { Operation, Tool } from "../operations/operation.ts";
import { operations } from "../operations/table.ts";

/** The closed list, in the order that `tools/list` gives, with the line of the operation table that each is. */
const ENTRIES: ReadonlyMap<string, string> = new Map([
  ["validate", "spec validate"],
  ["test_conformance", "spec test-conformance"],
  ["get_schema", "spec schema"],
  ["describe_runtime", "version"],
  ["list_examples", "spec examples"],
  ["get_example", "get-example"],
  ["list_packs", "packs list"],
  ["get_pack", "get-pack"],
  ["experimental_validate_expectations", "validate-expectations"],
  ["experimental_evaluate", "experimental evaluate"],
  ["experimental_test_graphs", "experimental graph test"],
  ["experimental_test_packs", "packs test"],
  ["experimental_list_graphs", "experimental graph list"],
  ["experimental_get_graph", "get-graph"],
  ["experimental_rehearse_graph", "experimental graph evaluate"],
  ["experimental_check", "check"],
  ["experimental_analyze", "analyze"],
  ["experimental_compare", "experimental compare"],
]);

export const TOOL_NAMES: readonly string[] = [...ENTRIES.keys()];

/** The one tool that may write, and then only to the audit trail. */
export const DECIDING_TOOL = "experimental_evaluate";

/** Tools of the Go runtime that we do not have. */
export const UNSUPPORTED_TOOLS: readonly string[] = [
  "experimental_get_test_matrix_contract",
  "experimental_validate_test_matrix",
  "experimental_test_cases",
];

export interface Argument extends Spelling<unknown> {
  /** Its member of the operation's input. */
  readonly key: string;
  readonly field: Field<unknown>;
}

export interface ServedTool extends Tool<Record<string, unknown>> {
  readonly operation: Operation;
  readonly arguments: ReadonlyMap<string, Argument>;
}

const loaded = new Map<string, ServedTool>();

async function load(name: string, entry: string): Promise<ServedTool> {
  const { operation } = (await operations[entry]?.load()) ?? {};
  if (operation?.tool?.name !== name) throw new Error(`the operation "${entry}" does not declare the tool ${name}`);
  const spelled = Object.entries(operation.input).flatMap(([key, field]) =>
    field.tool ? { ...field.tool, key, field } : [],
  );
  const tool = { ...operation.tool, operation, arguments: new Map(spelled.map((each) => [each.name, each])) };
  loaded.set(name, tool);
  return tool;
}

/** A call loads no operation but its own. */
export function loadTool(name: string): ServedTool | Promise<ServedTool> | undefined {
  const entry = ENTRIES.get(name);
  return entry === undefined ? undefined : (loaded.get(name) ?? load(name, entry));
}

export function loadTools(): Promise<ServedTool[]> {
  return Promise.all(TOOL_NAMES.flatMap((name) => loadTool(name) ?? []));
}
