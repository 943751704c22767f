import { abbreviate } from "../../core/diagnostic/text.ts";
import type { Edge } from "../../core/graph/graph.ts";
import type { Plan, PlanStep } from "../../core/graph/plan.ts";
import { visible } from "../escape.ts";
import { factName } from "./conditions.ts";
import { type Box, layOut, type Size } from "./graph-layout.ts";
import { anchor, type Content, code, html, type Markup, prose, row, table } from "./markup.ts";

/** Of the picture's fixed-width type, in pixels. */
const CHARACTER = 7.9;
const LINE = 18;
const LONGEST = 44;
const ARROW = 8;

function sizeOf(lines: readonly string[], padding: number): Size {
  // East Asian characters are twice as wide.
  const widths = lines.map((line) => line.replace(/[\u1100-\ud7ff\uf900-\uffdf]/g, "xx").length);
  return { width: Math.ceil(Math.max(...widths) * CHARACTER) + 3 * padding, height: lines.length * LINE + 2 * padding };
}

function fitted(lines: readonly string[]): string[] {
  return lines.map((line) => abbreviate(visible(line), LONGEST));
}

function edgeLines({ fact, outputs, evidence, needsOutcome }: Edge): string[] {
  return fitted([
    ...(fact === undefined ? [] : [fact]),
    ...(outputs === undefined ? [] : [`outputs as ${outputs}`]),
    ...(evidence ? [`evidence ${evidence.id}`] : []),
    ...(needsOutcome ? ["needs an outcome"] : []),
  ]);
}

function drawBox({ x, y, width, height }: Box, lines: readonly string[], kind: string): Markup {
  const first = y - ((lines.length - 1) * LINE) / 2;
  const texts = lines.map((line, index) => html`<text x="${x}" y="${first + index * LINE}">${line}</text>`);
  return html`<g class="${kind}"><rect x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}" rx="8"/>${texts}</g>`;
}

/** Where a line meets a box: towards its other end, so that several lines do not meet at one point. */
function port(box: Box, other: Box): number {
  const reach = Math.max(0, box.width / 2 - 16);
  return Math.round(box.x + Math.max(-reach, Math.min(reach, (other.x - box.x) / 3)));
}

function drawRoute(route: readonly Box[], { fact }: Edge, isEdited: boolean): Markup {
  let path = "";
  let [x, y] = [0, 0];
  for (const [index, box] of route.entries()) {
    const last = index === route.length - 1;
    const neighbour = index === 0 ? route[1] : last ? route[index - 1] : undefined;
    const [toX, top] = [neighbour ? port(box, neighbour) : box.x, box.y - box.height / 2 - (last ? ARROW : 0)];
    const bottom = last ? top : top + box.height;
    const middle = (y + top) / 2;
    path += index === 0 ? `M${toX} ${bottom}` : `C${x} ${middle} ${toX} ${middle} ${toX} ${top}V${bottom}`;
    [x, y] = [toX, bottom];
  }
  const mark = isEdited && " edited";
  return html`<path class="edge${fact === undefined && " dashed"}${mark}" d="${path}"/><path class="head${mark}" d="M${x - 5} ${y}h10l-5 ${ARROW}z"/>`;
}

/** How a review draws a graph: with the nodes and the positions of the edges that were edited, and without links. */
export interface Marks {
  readonly nodes: ReadonlySet<string>;
  readonly edges: ReadonlySet<number>;
}

export function picture(plan: Plan, marks?: Marks): Markup {
  const { graph, steps } = plan;
  const nodeLines = (node: string): string[] =>
    fitted([node === graph.result ? `${node} (result)` : node, `pack ${graph.nodes.get(node)?.pack}`]);
  const labels = graph.edges.map((edge) => sizeOf(edgeLines(edge), 3));
  const { width, height, nodes, routes } = layOut(plan, (node) => sizeOf(nodeLines(node), 10), labels);
  const lines = graph.edges.map((edge, index) =>
    drawRoute(routes[index] ?? [], edge, marks?.edges.has(index) === true),
  );
  const captions = graph.edges.map((edge, index) => {
    const box = routes[index]?.[1];
    return box && drawBox(box, edgeLines(edge), marks?.edges.has(index) ? "caption edited" : "caption");
  });
  const boxes = steps.map(({ node, pack }) => {
    const box = nodes.get(node);
    const kind = node === graph.result ? "node result" : "node";
    if (box && marks) return drawBox(box, nodeLines(node), marks.nodes.has(node) ? `${kind} edited` : kind);
    return box && html`<a href="#${anchor("pack", pack)}">${drawBox(box, nodeLines(node), kind)}</a>`;
  });
  return html`<figure class="scroll"><svg width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"
    style="min-width:${Math.round(width * 0.7)}px" role="group" aria-label="The steps of ${graph.id}">${lines}${captions}${boxes}</svg></figure>`;
}

function stepRow({ node, pack, description, incoming }: PlanStep, { graph }: Plan): Markup {
  const feeds = incoming.map(
    ({ from, fact, outputs, evidence, needsOutcome }): Content => [
      needsOutcome && html`<div>Runs only if ${code(from)} gives an outcome</div>`,
      outputs !== undefined && html`<div>The outputs of ${code(from)}, as ${factName(outputs)}</div>`,
      fact !== undefined && html`<div>The outcome of ${code(from)}, as ${factName(fact)}</div>`,
      evidence &&
        html`<div>Evidence ${code(evidence.id)}: present if ${code(from)} gives an outcome, else ${evidence.onUnresolved}</div>`,
    ],
  );
  return row(
    html`${code(node)}${node === graph.result && " gives the result"}<div>${prose(description)}</div>`,
    html`<a href="#${anchor("pack", pack)}">${pack}</a>`,
    feeds.length > 0 ? feeds : html`<span class="faint">Only its own facts</span>`,
  );
}

/** The picture shortens long names, so the table says it all again in full. */
export function flow(plan: Plan): Content {
  const rows = plan.steps.map((step) => stepRow(step, plan));
  return [picture(plan), table(["Step", "Pack", "Receives"], rows)];
}
