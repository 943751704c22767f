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

const page = (title, inputs, table) =>
  `# ${title}\n\n## Inputs\n\n| Input | Type |\n|---|---|\n${inputs.map((line) => `| ${line} |`).join("\n")}\n\n## Decision (first)\n\n${table}\n`;

export const FARE = page(
  "Fare",
  ["km | decimal >= 0", "covered | boolean"],
  `| covered | km | → outcome | → amount | → note |
|---|---|---|---|---|
| false | - | not-applicable | | |
| true | <= 1500 | short | 250 | |
| true | > 1500 | long | 400 | "far" |`,
);

export const payPack = (amount = "fare.amount | decimal") =>
  page(
    "Pay",
    [amount, "rerouted | boolean"],
    `| rerouted | → outcome | → due |
|---|---|---|
| true | half | ${amount.split(" ")[0]} / 2 |
| false | full | ${amount.split(" ")[0]} |`,
  );

export const claim = {
  formatVersion: "1",
  id: "claim",
  version: "1.0.0",
  nodes: { fare: { pack: "fare" }, pay: { pack: "pay" } },
  edges: [{ from: "fare", to: "pay", outputs: "/fare", needsOutcome: true }],
  result: "pay",
};

/** A discovered project in which `pay` needs an outcome of `fare`, and is given its outputs. */
export function claimProject(files = {}) {
  return folderWith({
    "packs/fare.pack.md": FARE,
    "packs/pay.pack.md": payPack(),
    "graphs/claim.graph.json": claim,
    ...files,
  });
}
