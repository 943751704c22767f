import type { Registry } from "../door/command.ts";

/** Everything that a user can ask for. argv and MCP are both derived from it. */
export const registry: Registry = {
  // biome-ignore format: one line a command
  sections: {
    "Projects": [
      { name: "init", load: () => import("./init.ts") },
      { name: "check", tool: "experimental_check", load: () => import("./check.ts") },
    ],
    "Packs": [
      { name: "packs test", alias: "test-packs", tool: "experimental_test_packs", load: () => import("./packs/test.ts") },
      { name: "packs list", alias: "list-packs", tool: "list_packs", load: () => import("./packs/list.ts") },
      { name: "get-pack", tool: "get_pack", load: () => import("./packs/get.ts") },
      { name: "experimental evaluate", alias: "evaluate", tool: "experimental_evaluate", load: () => import("./packs/evaluate.ts") },
      { name: "packs validate", load: () => import("./packs/validate.ts") },
      { name: "packs lint", load: () => import("./packs/lint.ts") },
      { name: "packs schema", load: () => import("./packs/schema.ts") },
    ],
    "Drafts": [
      { name: "test-cases", tool: "experimental_test_cases", load: () => import("./drafts/test-cases.ts") },
      { name: "suggest-cases", tool: "experimental_suggest_cases", load: () => import("./drafts/suggest-cases.ts") },
      { name: "validate-matrix", tool: "experimental_validate_test_matrix", load: () => import("./drafts/validate-matrix.ts") },
      { name: "matrix-contract", tool: "experimental_get_test_matrix_contract", load: () => import("./drafts/matrix-contract.ts") },
      { name: "check-facts", tool: "experimental_check_fact_types", load: () => import("./drafts/check-facts.ts") },
    ],
    "Graphs": [
      { name: "experimental graph test", alias: "test-graphs", tool: "experimental_test_graphs", load: () => import("./graphs/test.ts") },
      { name: "experimental graph list", alias: "list-graphs", tool: "experimental_list_graphs", load: () => import("./graphs/list.ts") },
      { name: "get-graph", tool: "experimental_get_graph", load: () => import("./graphs/get.ts") },
      { name: "experimental graph evaluate", alias: "evaluate-graph", tool: "experimental_rehearse_graph", load: () => import("./graphs/evaluate.ts") },
      { name: "experimental graph validate", load: () => import("./graphs/validate.ts") },
      { name: "experimental graph explain", load: () => import("./graphs/explain.ts") },
      { name: "experimental graph schema", load: () => import("./graphs/schema.ts") },
    ],
    "Analysis": [
      { name: "analyze", tool: "experimental_analyze", load: () => import("./analyze.ts") },
      { name: "experimental compare", alias: "compare", tool: "experimental_compare", load: () => import("./compare.ts") },
      { name: "packs suggest", load: () => import("./packs/suggest.ts") },
    ],
    "Records": [
      { name: "packs lock", load: () => import("./packs/lock.ts") },
      { name: "packs verify", load: () => import("./packs/verify.ts") },
      { name: "audit verify", load: () => import("./audit/verify.ts") },
      { name: "audit checkpoint", load: () => import("./audit/checkpoint.ts") },
      { name: "audit repair", load: () => import("./audit/repair.ts") },
      { name: "audit replay", load: () => import("./audit/replay.ts") },
    ],
    "Documents and the specification": [
      { name: "spec validate", alias: "validate", tool: "validate", load: () => import("./spec/validate.ts") },
      { name: "validate-expectations", tool: "experimental_validate_expectations", load: () => import("./spec/validate-expectations.ts") },
      { name: "spec schema", tool: "get_schema", load: () => import("./spec/schema.ts") },
      { name: "spec examples", tool: "list_examples", load: () => import("./spec/examples.ts") },
      { name: "get-example", tool: "get_example", load: () => import("./spec/get-example.ts") },
      { name: "spec test-conformance", tool: "test_conformance", load: () => import("./spec/test-conformance.ts") },
      { name: "experimental evaluate-corpus", load: () => import("./spec/evaluate-corpus.ts") },
      { name: "types", load: () => import("./types.ts") },
      { name: "version", tool: "describe_runtime", load: () => import("./version.ts") },
    ],
    "Production": [
      { name: "serve", load: () => import("./serve.ts") },
    ],
    "Agents": [
      { name: "mcp", load: () => import("./mcp.ts") },
      { name: "govern", load: () => import("./govern/serve.ts") },
      { name: "govern check", load: () => import("./govern/check.ts") },
      { name: "govern try", load: () => import("./govern/try.ts") },
      { name: "govern hook", faultExit: 2, load: () => import("./govern/hook.ts") },
      { name: "govern replay", load: () => import("./govern/replay.ts") },
      { name: "govern status", load: () => import("./govern/status.ts") },
      { name: "govern pin", load: () => import("./govern/pin.ts") },
      { name: "govern holds", load: () => import("./govern/holds.ts") },
      { name: "govern approve", load: () => import("./govern/approve.ts") },
      { name: "govern reject", load: () => import("./govern/reject.ts") },
    ],
  },
  reserved: async (words) => (await import("./reserved.ts")).reservedCommand(words),
};
