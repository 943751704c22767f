import { folderWith } from "../../argv/testing/run.ts";
import { outcome } from "../../core/evaluate/testing/packs.ts";
import { chain, PACKS, said } from "../../core/graph/testing/fixtures.ts";

export const GRAPH = "graphs/flow.graph.json";
export const ROWS = "matrices/flow.rows.json";
export const row = (id, answer, expected = answer) => ({
  id,
  inputs: said(answer),
  expectedDisposition: outcome(expected),
});

/** A discovered project whose graph `flow` calls itself `chain`. */
export function project(files = {}) {
  const all = {
    "packs/echo.pack.json": PACKS.echo,
    [GRAPH]: chain,
    [ROWS]: { cases: [row("says-yes", "yes"), row("says-no", "no")] },
    ...files,
  };
  return folderWith(Object.fromEntries(Object.entries(all).filter(([, content]) => content !== undefined)));
}

export const config = (members = {}) => ({
  "jpack.json": {
    configVersion: "5",
    packs: { echo: { path: "packs/echo.pack.json" } },
    graphs: { flow: { path: GRAPH, rows: ROWS } },
    ...members,
  },
});

export const refusalOf = ({ exit, json }) => `${json.diagnostics[0].code.slice(4)} ${exit}`;
