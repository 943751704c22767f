import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../../argv/testing/run.ts";
import { fact, outcome, packWith, rule } from "../../core/evaluate/testing/packs.ts";

export const PACK = packWith({
  rules: [rule("small", fact("/amount", "less-than", "100"), "yes", "escalate")],
  fallbackOutcome: "no",
});
export const STRICTER = { ...PACK, rules: [rule("small", fact("/amount", "less-than", "10"), "yes", "escalate")] };
export const FACTS = { amount: "50" };
export const DECIDE = { pack_id: "a", facts: FACTS };

const GRAPH = { formatVersion: "1", id: "g", version: "1.0.0", nodes: { n: { pack: "a" } }, edges: [], result: "n" };
const ENTRY = { path: "a.json", matrix: "a.matrix.json" };
const CORPUS = {
  suiteVersion: "0.6.0",
  specVersion: "0.6.0",
  status: "draft",
  cases: [{ id: "good", path: "valid/a.json", layer: "semantic", expectedResult: "valid", expectedDiagnostic: null }],
};

export const rows = (count, outcomeId = "yes") => ({
  cases: Array.from({ length: count }, (_, index) => ({
    id: `row-${index}`,
    facts: FACTS,
    expectedDisposition: outcome(outcomeId),
  })),
});

/** A project with an audit trail, the pack `a` and the graph `g`. `copies` more packs make a test run long. */
export function project(files = {}, { copies = 0, ...config } = {}) {
  const more = Array.from({ length: copies }, (_, index) => [`copy${index}`, ENTRY]);
  return folderWith({
    "jpack.json": {
      configVersion: "6",
      packs: { a: ENTRY, ...Object.fromEntries(more) },
      graphs: { g: { path: "g.json", rows: "g.rows.json" } },
      audit: { dir: "audit" },
      ...config,
    },
    "a.json": PACK,
    "a.matrix.json": rows(1),
    "g.json": GRAPH,
    "g.rows.json": { cases: [{ id: "r", inputs: { n: { facts: FACTS } }, expectedDisposition: outcome("yes") }] },
    "corpus/manifest.json": CORPUS,
    "corpus/manifest.schema.json": {},
    "corpus/valid/a.json": PACK,
    ...files,
  });
}

export function trailLines(root) {
  const path = join(root, "audit/evaluations.jsonl");
  return existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
}
