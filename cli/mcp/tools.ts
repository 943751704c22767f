import { choiceHint } from "../core/diagnostic/nearest.ts";
import { badArguments, ok, type Result } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import { type Command, loadCommand, type Registry, type RegistryEntry, type Tool, writesOf } from "../door/command.ts";
import type { Field, Spelling } from "../door/field.ts";

/** Tools of the Go runtime that we do not have. */
const UNSUPPORTED_TOOLS: readonly string[] = [
  "experimental_list_audit",
  "experimental_list_audit_history",
  "experimental_analyze_pack",
  "get_artifact_version_options",
  "get_dialect_contract",
  "get_dialect_schema",
  "get_dialect_reference",
  "experimental_get_policy_contract",
  "experimental_get_policy_schema",
  ...["init", "validate", "check", "canonicalize", "digest"].flatMap((verb) => [
    `dialect_${verb}`,
    `experimental_policy_${verb}`,
  ]),
];

export function whyUnsupported(name: string): string | undefined {
  if (!UNSUPPORTED_TOOLS.includes(name)) return undefined;
  return `the tool ${quote(name)} is unsupported: it is a tool of the Go runtime that jpack does not have`;
}

export interface Argument extends Spelling<unknown> {
  /** Its member of the command's input. */
  readonly key: string;
  readonly field: Field<unknown>;
}

export interface ServedTool extends Tool<Record<string, unknown>> {
  readonly served: Command;
  /** Whether a call may be recorded as a decision. No tool writes anything else. */
  readonly decides: boolean;
  readonly arguments: ReadonlyMap<string, Argument>;
}

/** Clients of the Go runtime see its tools in this order. Ours follow, as the registry has them. */
const GO_ORDER = [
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
];

async function load(entry: RegistryEntry): Promise<ServedTool> {
  const served = await loadCommand(entry);
  const { tool, input } = served;
  if (!tool || tool.name !== entry.tool) throw new Error(`"${entry.name}" does not declare the tool ${entry.tool}`);
  const spelled = Object.entries(input).flatMap(([key, field]) => (field.tool ? { ...field.tool, key, field } : []));
  const decides = writesOf(served, tool.preset).includes("audit");
  return { ...tool, served, decides, arguments: new Map(spelled.map((each) => [each.name, each])) };
}

export interface Tools {
  /** Those that a client may call, in the order of `tools/list`. */
  readonly names: readonly string[];
  /** It loads no command but the tool's own. */
  load(name: string): Promise<ServedTool> | undefined;
}

export function toolsOf({ sections }: Registry): Tools {
  const entries = new Map<string, RegistryEntry>();
  for (const entry of Object.values(sections).flat()) if (entry.tool) entries.set(entry.tool, entry);
  const loaded = new Map<string, Promise<ServedTool>>();
  return {
    names: [...new Set([...GO_ORDER.filter((name) => entries.has(name)), ...entries.keys()])],
    load(name) {
      const entry = entries.get(name);
      if (entry && !loaded.has(name)) loaded.set(name, load(entry));
      return loaded.get(name);
    },
  };
}

/** Only the tools that are named, or all of them if none is. */
export function someTools(tools: Tools, wanted: readonly string[]): Result<Tools> {
  const unknown = wanted.find((name) => !tools.names.includes(name));
  if (unknown !== undefined) {
    return badArguments(
      whyUnsupported(unknown) ?? `there is no tool ${quote(unknown)}`,
      choiceHint(unknown, tools.names),
    );
  }
  return ok(wanted.length === 0 ? tools : { ...tools, names: tools.names.filter((name) => wanted.includes(name)) });
}
