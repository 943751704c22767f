import type { Field, Spelling } from "../operations/field.ts";
import type { Operation, Tool } from "../operations/operation.ts";
import { operations } from "../operations/table.ts";

/** The closed list, in the order that `tools/list` gives. An operation cannot become a tool without a line here. */
export const TOOL_NAMES: readonly string[] = [
  "validate",
  "test_conformance",
  "get_schema",
  "describe_runtime",
  "list_examples",
  "get_example",
  "list_packs",
  "get_pack",
  "experimental_validate_expectations",
  "experimental_evaluate",
  "experimental_test_graphs",
  "experimental_test_packs",
  "experimental_list_graphs",
  "experimental_get_graph",
  "experimental_rehearse_graph",
  "experimental_check",
  "experimental_analyze",
  "experimental_compare",
];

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

function served(operation: Operation, tool: NonNullable<Operation["tool"]>): ServedTool {
  const spelled = Object.entries(operation.input).flatMap(([key, field]) =>
    field.tool ? { ...field.tool, key, field } : [],
  );
  return { ...tool, operation, arguments: new Map(spelled.map((argument) => [argument.name, argument])) };
}

async function readTable(): Promise<ReadonlyMap<string, ServedTool>> {
  const modules = await Promise.all(Object.values(operations).map(({ load }) => load()));
  const offered = modules.flatMap(({ operation }) => (operation.tool ? served(operation, operation.tool) : []));
  const listed = TOOL_NAMES.flatMap((name) => offered.find((tool) => tool.name === name) ?? []);
  return new Map(listed.map((tool) => [tool.name, tool]));
}

let loading: Promise<ReadonlyMap<string, ServedTool>> | undefined;

export function loadTools(): Promise<ReadonlyMap<string, ServedTool>> {
  loading ??= readTable();
  return loading;
}
