import { ok } from "../../../diagnostic/result.ts";
import { unwrap } from "../../../diagnostic/testing/unwrap.ts";
import { loadPack } from "../../../evaluate/admit.ts";
import { decisionKey } from "../../../evaluate/disposition.ts";
import { exception, fact, factsPack, packWith, requirement, rule } from "../../../evaluate/testing/packs.ts";
import { FORMULA_LANGUAGE } from "../../../formula/language.ts";
import { inputsFrom } from "../../../graph/inputs.ts";
import { planGraph } from "../../../graph/plan.ts";
import { readGraph } from "../../../graph/read-graph.ts";
import { sharedInputs } from "../../../graph/shared-inputs.ts";
import { file } from "../../../graph/testing/fixtures.ts";
import { load as loadPage, page } from "../../../source/testing/pages.ts";
import { dice } from "../../testing/dice.ts";
import { loadedGraph, trialRun } from "../loaded-graph.ts";

const loadedPacks = new WeakMap();

/** Each node has the pack of its own name. A pack is a document, or `{page}` in Markdown. It is loaded once. */
export function graphOf({ packs, edges, result = Object.keys(packs).at(-1) }) {
  const ids = Object.keys(packs);
  const nodes = Object.fromEntries(ids.map((id) => [id, { pack: id }]));
  const document = { formatVersion: "1", id: "test", version: "1.0.0", nodes, edges, result };
  const plan = unwrap(planGraph(unwrap(readGraph(file("test.graph.json", document))), ids));
  const load = (id) => {
    const pack = packs[id];
    const read = () => (pack.page ? loadPage(pack.page) : loadPack(file(`${id}.json`, pack), FORMULA_LANGUAGE));
    if (!loadedPacks.has(pack)) loadedPacks.set(pack, read());
    return ok(loadedPacks.get(pack));
  };
  return unwrap(loadedGraph(plan, load));
}

export const runOn = (graph, inputs) => trialRun(graph, unwrap(inputsFrom(graph.plan.graph, inputs)));

export const runShared = (graph, { facts, evidence }) =>
  trialRun(graph, unwrap(sharedInputs(graph.plan, graph.load, facts, evidence)));

export const decisionsOf = (run) => unwrap(run).nodes.map(({ observation }) => decisionKey(observation.decision));

const NODES = ["a", "b", "c"];
const OUTCOMES = ["yes", "no", "maybe"];
const ORDERS = ["greater-than", "greater-than-or-equal", "less-than", "less-than-or-equal"];
/** Chosen without the analysis: values enough to show all that the constants below can tell apart. */
const RAW_VALUES = [undefined, "0", "1", "1.5", "2", "3", "other"];
const TYPED_VALUES = [undefined, "0", "1", "2", "3"];

/** Makes graphs of two or three nodes. Each node has a fact `n` of its own, and reads what its edges bring. */
export function graphMaker(seed, { withArithmetic = false } = {}) {
  const { times, pick, chance, below } = dice(seed);
  const nodes = NODES.slice(0, 2 + below(2));
  const isTyped = Object.fromEntries(nodes.map((node) => [node, chance(withArithmetic ? 80 : 50)]));
  const formHolder = pick(nodes);
  const edges = nodes.flatMap((to, index) =>
    nodes.slice(0, index).flatMap((from) => {
      if (!chance(75)) return [];
      const outputs = isTyped[from] && chance(70) ? `/from-${from}` : undefined;
      const evidence = chance(25) ? { id: `by-${from}`, onUnresolved: pick(["unknown", "absent"]) } : undefined;
      const hasFact = chance(70) || !(outputs || evidence);
      return { from, to, fact: hasFact ? `/in/${from}` : undefined, outputs, evidence, needsOutcome: chance(30) };
    }),
  );

  function pack(node) {
    const incoming = edges.filter(({ to }) => to === node);
    const fedOutcomes = incoming.flatMap((edge) => edge.fact ?? []);
    const fedAmounts = incoming.flatMap(({ outputs }) => (outputs ? `${outputs}/amount` : []));
    const evidence = [...incoming.flatMap((edge) => edge.evidence?.id ?? []), ...(node === formHolder ? ["form"] : [])];
    const leaves = [
      () => fact("/n", pick(ORDERS), pick(["1", "2"])),
      ...fedOutcomes.map((path) => () => fact(path, pick(["equals", "not-equals"]), pick(OUTCOMES))),
      ...fedAmounts.map((path) => () => fact(path, pick([...ORDERS, "equals", "not-equals"]), pick(["1", "2"]))),
      ...evidence.map((id) => () => ({ op: "evidence-present", evidenceRequirement: id })),
    ];
    if (isTyped[node]) leaves.push(() => fact("/amount", pick(ORDERS), pick(["1", "2"])));
    else if (fedOutcomes.length > 0 && chance(30)) {
      leaves.push(() => fact("/in", pick(["equals", "not-equals"]), { [fedOutcomes[0].slice(4)]: pick(OUTCOMES) }));
    }
    const condition = (depth = 1) => {
      if (depth > 0 && chance(50)) return { op: pick(["all", "any"]), conditions: times(2, 2, () => condition(0)) };
      return chance(15) ? { op: "not", condition: pick(leaves)() } : pick(leaves)();
    };
    const members = {
      applicability: chance(15) ? condition(0) : undefined,
      evidenceRequirements: evidence.map((id) => requirement(id, chance(30))),
      rules: times(1, 3, (index) => rule(`r${index}`, condition(), pick(OUTCOMES), chance(30) ? "escalate" : "ignore")),
      exceptions: chance(20) ? [exception("x", condition(0), "escalate")] : [],
      fallbackOutcome: chance(60) ? pick(OUTCOMES) : undefined,
      escalation: {
        triggers: [pick(["unknown", "conflict", "no-match"])],
        target: { kind: "queue", name: pick(["Desk", "Board"]) },
      },
    };
    return isTyped[node] ? { members, extension: extension(fedOutcomes, fedAmounts) } : { members };
  }

  function amount(inputs) {
    const names = Object.keys(inputs).filter((name) => inputs[name] !== "text");
    const number = () =>
      pick([...names.map((name) => (name === "n" ? name : `\`${name.split("/")[1]}\`.amount`)), "0", "1", "2", "3"]);
    const value = () => (withArithmetic && chance(60) ? `${number()} ${pick(["+", "*"])} ${number()}` : number());
    return chance(30)
      ? value()
      : `if ${number()} >= ${1 + below(2)} then ${value()} else ${chance(15) ? "null" : value()}`;
  }

  function extension(fedOutcomes, fedAmounts) {
    const inputs = {
      n: "integer [0..3]",
      ...Object.fromEntries(fedOutcomes.map((path) => [path, "text"])),
      ...Object.fromEntries(fedAmounts.map((path) => [path, chance(20) ? "integer [0..2]" : "integer"])),
    };
    return { inputs, formulas: { amount: amount(inputs) }, outputs: ["amount"] };
  }

  const documentOf = ({ members, extension }) => (extension ? factsPack(extension, members) : packWith(members));
  const parts = Object.fromEntries(nodes.map((node) => [node, pack(node)]));
  const packs = Object.fromEntries(nodes.map((node) => [node, documentOf(parts[node])]));

  let inputs = [{}];
  for (const node of nodes) {
    // Beside what an edge writes there, a caller may give `in` as an empty object or with more members.
    const readsWhole = JSON.stringify(packs[node]).includes('"/in"');
    const extras =
      !isTyped[node] && edges.some((edge) => edge.to === node && edge.fact) ? [{}, { in: {} }, { in: { z: 1 } }] : [{}];
    const own = (isTyped[node] ? TYPED_VALUES : RAW_VALUES).flatMap((n) =>
      (readsWhole ? extras : [{}]).flatMap((extra) =>
        (node === formHolder ? ["present", "absent", undefined] : [undefined]).map((form) => ({
          facts: { ...extra, ...(n && { n }) },
          ...(form && { evidence: { form } }),
        })),
      ),
    );
    inputs = inputs.flatMap((rest) => own.map((each) => ({ ...rest, [node]: each })));
  }

  return {
    inputs,
    graph: graphOf({ packs, edges }),
    /** The graph with one rule, formula or setting of a pack made anew, or with an edge or its result changed. */
    edited() {
      if (chance(10)) return graphOf({ packs, edges, result: pick(nodes) });
      if (chance(15)) return graphOf({ packs, edges: edges.map((edge) => ({ ...edge, needsOutcome: chance(50) })) });
      const node = pick(nodes);
      const { members, extension: own } = parts[node];
      if (own && chance(50)) {
        const changed = { members, extension: { ...own, formulas: { amount: amount(own.inputs) } } };
        return graphOf({ packs: { ...packs, [node]: documentOf(changed) }, edges });
      }
      const name = pick(["rules", "rules", "fallbackOutcome", "escalation"]);
      let fresh = pack(node).members;
      while (JSON.stringify(fresh).includes('"/in"')) fresh = pack(node).members;
      const changed = { members: { ...members, [name]: fresh[name] }, extension: own };
      return graphOf({ packs: { ...packs, [node]: documentOf(changed) }, edges });
    },
  };
}

/** Makes chains of three decision tables. Each reads `n`, and the outcome and the output of the one before it. */
export function tableGraphMaker(seed) {
  const { times, pick, chance } = dice(seed);
  const edges = NODES.slice(1).map((to, index) => ({
    from: NODES[index],
    to,
    fact: "/said",
    outputs: "/up",
    needsOutcome: chance(40),
  }));
  const numberTest = () => pick(["-", "-", "< 2", ">= 2", "1", "[1..2]", "> 2", "null"]);

  function tableFor(node) {
    const isFed = node !== NODES[0];
    const columns = isFed ? ["n", "said", "up.amount"] : ["n"];
    const row = (index) => [
      `r${index}`,
      numberTest(),
      ...(isFed ? [pick(["-", "-", '"yes"', 'not("no")']), pick([numberTest(), "-"])] : []),
      OUTCOMES[index % OUTCOMES.length],
      pick(["0", "1", "3", "n", "null", ...(isFed ? ["up.amount"] : [])]),
    ];
    return { isFed, columns, policy: pick(["first", "first", "unique", "any"]), rows: times(3, 4, row), row };
  }

  function documentOf({ isFed, columns, policy, rows }) {
    const inputs = ["Input|Type", "n|integer [0..3]", ...(isFed ? ["said|text", "up.amount|integer"] : [])];
    const header = ["Rule", ...columns, "-> outcome", "-> amount"];
    return {
      page: page({ Inputs: inputs, [`Decision (${policy})`]: [header, ...rows].map((cells) => cells.join("|")) }),
    };
  }

  const tables = Object.fromEntries(NODES.map((node) => [node, tableFor(node)]));
  const packs = Object.fromEntries(NODES.map((node) => [node, documentOf(tables[node])]));
  let inputs = [{}];
  for (const node of NODES)
    inputs = inputs.flatMap((rest) => TYPED_VALUES.map((n) => ({ ...rest, [node]: { facts: n ? { n } : {} } })));
  return {
    inputs,
    graph: graphOf({ packs, edges }),
    /** The graph with one row made anew. */
    edited() {
      const node = pick(NODES);
      const { rows, row } = tables[node];
      const index = pick([...rows.keys()]);
      return graphOf({
        packs: { ...packs, [node]: documentOf({ ...tables[node], rows: rows.with(index, row(index)) }) },
        edges,
      });
    },
  };
}
