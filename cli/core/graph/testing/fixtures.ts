import { ok, refuse } from "../../diagnostic/result.ts";
import { unwrap } from "../../diagnostic/testing/unwrap.ts";
import { loadPack } from "../../evaluate/admit.ts";
import { sourceFromText } from "../../json/source.ts";
import { planGraph } from "../plan.ts";
import { readGraph } from "../read-graph.ts";

export const file = (name, value) =>
  sourceFromText(name, typeof value === "string" ? value : JSON.stringify(value, null, 2));

export const codeOf = (result) => (result.ok ? "ok" : `${result.refusal.code.slice(4)} ${result.refusal.exit}`);

const rule = (id, value, outcome) => ({
  id,
  description: id,
  when: { op: "fact", path: "/in/answer", operator: "equals", value },
  outcome,
  onUnknown: "escalate",
});

/** Repeats the `yes` or `no` that it finds at /in/answer. */
export const echo = {
  specVersion: "0.2.0-draft",
  id: "https://example.com/echo",
  version: "1.0.0",
  title: "Echo",
  decision: { intent: "Repeat the answer.", question: "What was the answer?" },
  outcomes: [
    { id: "yes", label: "Yes" },
    { id: "no", label: "No" },
  ],
  rules: [rule("said-yes", "yes", "yes"), rule("said-no", "no", "no")],
  escalation: { triggers: ["unknown"], target: { kind: "queue", name: "Desk" } },
};

export const PACKS = {
  echo,
  signed: { ...echo, evidenceRequirements: [{ id: "form", description: "A form.", required: true }] },
  broken: { ...echo, rules: [] },
};

export const DECISION_IDS = [...Object.keys(PACKS), "lost"];
const loaded = new Map(Object.entries(PACKS).map(([id, pack]) => [id, ok(loadPack(file(`${id}.json`, pack)))]));
export const load = (id) => loaded.get(id) ?? refuse("GRAPH-NODE-PACK-READ", 4, "no such file");

/** `source` runs first and feeds `end`, although `end` sorts before it. */
export const chain = {
  formatVersion: "1",
  id: "chain",
  version: "1.0.0",
  nodes: { end: { pack: "echo" }, source: { pack: "echo" } },
  edges: [{ from: "source", to: "end", fact: "/in/answer" }],
  result: "end",
};

export const signedBy = (onUnresolved) => ({
  nodes: { ...chain.nodes, end: { pack: "signed" } },
  edges: [{ ...chain.edges[0], evidence: { id: "form", onUnresolved } }],
});

export const graphOf = (changes = {}) => unwrap(readGraph(file("graph.json", { ...chain, ...changes })));
export const planOf = (changes = {}) => unwrap(planGraph(graphOf(changes), DECISION_IDS));
export const said = (answer) => ({ source: { facts: { in: { answer } } } });
export const unknown = {
  kind: "unresolved",
  reasons: ["unknown"],
  handoff: { state: "requested", triggeredBy: ["unknown"] },
};
