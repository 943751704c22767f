import { type Diagnostic, diagnostic } from "../diagnostic/diagnostic.ts";
import { choiceHint } from "../diagnostic/nearest.ts";
import { describeProblem, EXIT, type Failure, refuse } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import { locator } from "../json/locate.ts";
import { sortedEntries } from "../json/order.ts";
import { isAncestor, tokensOf } from "../json/pointer.ts";
import { declaredEvidence } from "../pack/unvalidated.ts";
import { type Fault, fedInputFaults } from "./fed-inputs.ts";
import { type Edge, fedPointers, type Graph, type PackLoader } from "./graph.ts";
import { findCycle } from "./order.ts";

const POINTER_DEPTH = 64;

function located({ source }: Graph, faults: readonly Fault[]): Diagnostic[] {
  const locate = locator(source);
  return faults.map(({ code, pointer, message, hint }) => {
    const location = locate(code.startsWith("NODE-PACK") ? `${pointer}/pack` : pointer);
    return diagnostic("graph", `GRAPH-${code}`, pointer, message, { hint, location });
  });
}

function missingNode({ nodes }: Graph, node: string, code: string, pointer: string): Fault[] {
  if (nodes.has(node)) return [];
  return [{ code, pointer, message: `the graph has no node ${quote(node)}`, hint: choiceHint(node, nodes.keys()) }];
}

function factFaults(fact: string, to: string, fed: readonly string[], pointer: string): Fault[] {
  if (fed.includes(fact)) {
    const message = `an edge already feeds ${quote(fact)} of node ${quote(to)}`;
    return [{ code: "EDGE-DUPLICATE-FACT", pointer, message, hint: "give each edge a pointer of its own" }];
  }
  if (tokensOf(fact).length > POINTER_DEPTH) {
    return [{ code: "FACT-POINTER-DEPTH", pointer, message: `the pointer has more than ${POINTER_DEPTH} parts` }];
  }
  const other = fed.find((other) => isAncestor(other, fact) || isAncestor(fact, other));
  if (other === undefined) return [];
  const message = `${quote(fact)} overlaps ${quote(other)}, which is already fed to node ${quote(to)}`;
  return [{ code: "EDGE-FACT-OVERLAP", pointer, message, hint: "feed pointers that lie side by side" }];
}

function edgeFaults(graph: Graph, { from, to, fact, outputs, evidence }: Edge, index: number): Fault[] {
  const at = `/edges/${index}`;
  const faults = [
    ...missingNode(graph, from, "EDGE-ENDPOINT", `${at}/from`),
    ...missingNode(graph, to, "EDGE-ENDPOINT", `${at}/to`),
  ];
  if (from === to) faults.push({ code: "EDGE-SELF", pointer: at, message: `node ${quote(to)} feeds itself` });
  if (!graph.nodes.has(to)) return faults;
  const earlier = graph.edges.slice(0, index).filter((edge) => edge.to === to);
  const fed = earlier.flatMap(fedPointers);
  if (fact !== undefined) faults.push(...factFaults(fact, to, fed, `${at}/fact`));
  if (outputs !== undefined) {
    faults.push(...factFaults(outputs, to, fact === undefined ? fed : [...fed, fact], `${at}/outputs`));
  }
  if (evidence && earlier.some((edge) => edge.evidence?.id === evidence.id)) {
    const message = `an earlier edge already feeds the evidence ${quote(evidence.id)} of node ${quote(to)}`;
    faults.push({ code: "EDGE-DUPLICATE-EVIDENCE", pointer: `${at}/evidence/id`, message });
  }
  return faults;
}

/** Everything that keeps a graph from running, given the project's decision ids. No pack is read. */
export function checkGraph(graph: Graph, decisionIds: Iterable<string>): Diagnostic[] {
  const declared = new Set(decisionIds);
  const undeclared = sortedEntries(graph.nodes).filter(([, { pack }]) => !declared.has(pack));
  const cycle = findCycle(graph)?.map(quote).join(" → ");
  return located(graph, [
    ...undeclared.map(([node, { pack }]) => ({
      code: "NODE-PACK",
      pointer: `/nodes/${node}`,
      message: `the project has no pack ${quote(pack)}`,
      hint: choiceHint(pack, declared),
    })),
    ...graph.edges.flatMap((edge, index) => edgeFaults(graph, edge, index)),
    ...missingNode(graph, graph.result, "RESULT-NODE", "/result"),
    ...(cycle ? [{ code: "CYCLE", pointer: "/edges", message: `the edges form a cycle: ${cycle}` }] : []),
  ]);
}

/** `checkGraph`, and then that each pack declares the evidence and the inputs that it is fed. */
export function validateGraph(graph: Graph, decisionIds: Iterable<string>, load: PackLoader): Diagnostic[] {
  const declared = new Set(decisionIds);
  const requirements = new Map<string, readonly string[]>();
  const faults: Fault[] = [];
  for (const [node, { pack }] of sortedEntries(graph.nodes)) {
    if (!declared.has(pack) || !graph.edges.some(({ to, evidence }) => to === node && evidence)) continue;
    const loaded = load(pack);
    const unread = loaded.ok ? !loaded.value.document && loaded.value.evaluator : loaded;
    if (unread && !unread.ok) {
      const message = `the pack ${quote(pack)} cannot be read: ${describeProblem(unread.refusal)}`;
      faults.push({ code: "NODE-PACK-READ", pointer: `/nodes/${node}`, message });
    } else if (loaded.ok) requirements.set(node, declaredEvidence(loaded.value.document));
  }
  for (const [index, { to, evidence }] of graph.edges.entries()) {
    const known = requirements.get(to);
    if (!evidence || !known || known.includes(evidence.id)) continue;
    const message = `the pack of node ${quote(to)} has no evidence requirement ${quote(evidence.id)}`;
    const pointer = `/edges/${index}/evidence/id`;
    faults.push({ code: "EDGE-EVIDENCE-UNDECLARED", pointer, message, hint: choiceHint(evidence.id, known) });
  }
  return [...checkGraph(graph, declared), ...located(graph, [...faults, ...fedInputFaults(graph, declared, load)])];
}

/** Refuses a graph whose edges feed what a pack with declared inputs would ignore or refuse. */
export function fedInputsFault(graph: Graph, decisionIds: Iterable<string>, load: PackLoader): Failure | undefined {
  const causes = located(graph, fedInputFaults(graph, new Set(decisionIds), load));
  if (causes[0] === undefined) return undefined;
  const { message, hint, location } = causes[0];
  return refuse("GRAPH-INVALID", EXIT.failed, `the graph is invalid: ${message}`, { hint, location, causes });
}
