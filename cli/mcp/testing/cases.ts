import { outcome } from "../../core/evaluate/testing/packs.ts";
import { DECIDE, FACTS, PACK, project, rows, STRICTER } from "./project.ts";

const INVALID = { ...PACK, title: "" };
const INPUTS = { n: { facts: FACTS } };
const EXPECTATIONS = [outcome("yes"), { kind: "outcome" }];

/** Each file is named for the argument that carries it over MCP, so that locations agree too. */
export const casesProject = () =>
  project(
    {
      document: JSON.stringify(INVALID),
      facts: JSON.stringify(FACTS),
      pack: JSON.stringify(STRICTER),
      matrix: JSON.stringify(rows(2, "no")),
      "b.json": STRICTER,
      "b.matrix.json": rows(1, "no"),
      inputs: JSON.stringify(INPUTS),
      expectations: EXPECTATIONS,
      "audit/evaluations.jsonl": "",
    },
    { packs: { a: { path: "a.json", matrix: "a.matrix.json" }, b: { path: "b.json", matrix: "b.matrix.json" } } },
  );

/** A tool, its arguments, the same request on argv, and the status that both must give. */
export const CASES = [
  ["validate", { document: INVALID }, "validate document", "invalid"],
  ["validate", { document: INVALID, through: "carrier" }, "validate document --through carrier", "valid"],
  ["test_conformance", { suite: "corpus" }, "spec test-conformance corpus", "valid"],
  ["get_schema", { spec_version: "0.3.0" }, "spec schema 0.3.0", "valid"],
  ["describe_runtime", {}, "version", "valid"],
  ["list_examples", {}, "spec examples", "valid"],
  ["get_example", { name: "refunds" }, "spec examples refunds", "valid"],
  ["list_packs", {}, "list-packs", "valid"],
  ["get_pack", { pack_id: "a" }, "get-pack a", "valid"],
  [
    "experimental_validate_expectations",
    { spec_version: "0.6.0", expectations: EXPECTATIONS },
    "validate-expectations expectations",
    "invalid",
  ],
  [
    "experimental_evaluate",
    { ...DECIDE, rehearsal: true },
    "evaluate --pack-id a --facts facts --rehearsal",
    "evaluated",
  ],
  ["experimental_evaluate", { pack: STRICTER, facts: FACTS }, "evaluate pack --facts facts", "evaluated"],
  ["experimental_test_graphs", { include_traces: true }, "test-graphs --include-traces", "passed"],
  ["experimental_test_packs", { pack_id: "a" }, "test-packs --id a", "passed"],
  ["experimental_list_graphs", {}, "list-graphs", "resolved"],
  ["experimental_get_graph", { graph_id: "g" }, "get-graph g", "valid"],
  [
    "experimental_rehearse_graph",
    { graph_id: "g", inputs: INPUTS },
    "evaluate-graph g --inputs inputs --rehearsal",
    "evaluated",
  ],
  ["experimental_test_cases", { pack: STRICTER, matrix: rows(2, "no") }, "test-cases pack matrix", "passed"],
  ["experimental_suggest_cases", { pack: STRICTER }, "suggest-cases pack", "suggested"],
  [
    "experimental_validate_test_matrix",
    { matrix: rows(2, "no"), pack: STRICTER },
    "validate-matrix matrix --pack pack",
    "valid",
  ],
  ["experimental_get_test_matrix_contract", {}, "matrix-contract", "valid"],
  ["experimental_check_fact_types", { pack: STRICTER, facts: FACTS }, "check-facts pack --facts facts", "complete"],
  ["experimental_verify_audit", {}, "audit verify", "valid"],
  ["experimental_check", {}, "check", "passed"],
  ["experimental_analyze", { pack_id: "a" }, "analyze --id a", "analyzed"],
  ["experimental_compare", { old_pack_id: "a", new_pack_id: "b" }, "compare a.json b.json", "compared"],
];
