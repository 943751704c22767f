import { sanitize } from "../diagnostic/text.ts";
import type { Feed, Outline } from "./outline.ts";

/** Mermaid reads HTML, Markdown and directives inside labels, and drops any line that holds `direction TB`. */
const MEANINGFUL = /[^\p{L}\p{N} /,.-]|(?<=direction) /giu;

function label(...lines: readonly string[]): string {
  const escaped = lines.map((line) => sanitize(line).replace(MEANINGFUL, (sign) => `#${sign.codePointAt(0)};`));
  return `"${escaped.join("<br/>")}"`;
}

function arrow(feed: Feed): string {
  if ("needsOutcome" in feed) return `==>|${label("needs an outcome")}|`;
  if ("outputs" in feed) return `-->|${label(`outputs as ${feed.outputs}`)}|`;
  return "fact" in feed ? `-->|${label(feed.fact)}|` : `-.->|${label(`${feed.evidence}, else ${feed.onUnresolved}`)}|`;
}

/** Evidence is dotted, a needed outcome is thick, and the result has a double border. Nodes are numbered, since `end` is a keyword there. */
export function mermaidOf({ resultNode, steps }: Outline): string {
  const name = (id: string): string => `n${steps.findIndex(({ node }) => node === id) + 1}`;
  const boxes = steps.map(({ node, pack }) => {
    const text = node === pack ? label(node) : label(node, `pack ${pack}`);
    return node === resultNode ? `${name(node)}[[${text}]]` : `${name(node)}[${text}]`;
  });
  const arrows = steps.flatMap(({ node, feeds }) =>
    feeds.map((feed) => `${name(feed.from)} ${arrow(feed)} ${name(node)}`),
  );
  return `${["flowchart LR", ...boxes, ...arrows].join("\n  ")}\n`;
}
