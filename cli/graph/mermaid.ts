import { sanitize } from "../diagnostic/text.ts";
import type { Edge } from "./graph.ts";
import type { Plan } from "./plan.ts";

/** Mermaid reads HTML, Markdown and its own directives inside labels, so all punctuation goes in as entity codes. */
function label(lines: readonly string[]): string {
  const escaped = lines.map((line) =>
    sanitize(line).replace(/[^\p{L}\p{N} /,.-]/gu, (sign) => `#${sign.codePointAt(0)};`),
  );
  return `"${escaped.join("<br/>")}"`;
}

/** What an edge carries, one line for each part. */
export function describeEdge({ fact, evidence }: Edge): string[] {
  return [
    ...(fact === undefined ? [] : [sanitize(fact)]),
    ...(evidence ? [`evidence ${evidence.id}, else ${evidence.onUnresolved}`] : []),
  ];
}

/** A flowchart in which the result node has a double border. Nodes are numbered, since `end` is a keyword there. */
export function mermaidOf({ graph, steps }: Plan): string {
  const name = (id: string): string => `n${steps.findIndex(({ node }) => node === id) + 1}`;
  const boxes = steps.map(({ node, pack }) => {
    const text = label(node === pack ? [node] : [node, `pack ${pack}`]);
    return node === graph.result ? `${name(node)}[[${text}]]` : `${name(node)}[${text}]`;
  });
  const arrows = graph.edges.map(
    (edge) => `${name(edge.from)} ${edge.fact ? "-->" : "-.->"}|${label(describeEdge(edge))}| ${name(edge.to)}`,
  );
  return `${["flowchart LR", ...boxes, ...arrows].join("\n  ")}\n`;
}
