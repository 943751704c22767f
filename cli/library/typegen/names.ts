import { type Fed, fedTo, type Plan } from "../../core/graph/plan.ts";
import type { Pack } from "../../core/pack/pack.ts";

/** A pack or a graph that needs types. */
export interface TypesSubject {
  /** The decision id, the graph's id, or the file. */
  readonly id: string;
  /** For a graph, that of its result node. */
  readonly pack: Pack;
  /** For a graph, with each node's pack. */
  readonly graph?: { readonly plan: Plan; readonly packs: ReadonlyMap<string, Pack> } | undefined;
}

/** What a caller gives a pack, alone or as a node. */
export interface CaseTypes {
  readonly prefix: string;
  readonly pack: Pack;
  readonly fed?: Fed;
}

export interface NamedTypes {
  readonly id: string;
  /** What the names of its types start with. */
  readonly prefix: string;
  readonly pack: Pack;
  /** For a graph. */
  readonly nodes?: ReadonlyMap<string, CaseTypes>;
  readonly title: string;
}

/** The requirements that a caller may state to any of them, each once. */
export function callersEvidence(cases: Iterable<CaseTypes>): Pack["evidenceRequirements"] {
  const open = [...cases].flatMap(({ pack, fed }) =>
    pack.evidenceRequirements.filter(({ id }) => !fed?.evidence.includes(id)),
  );
  return [...new Map(open.map((requirement) => [requirement.id, requirement])).values()];
}

/** `ExpenseApproval` for `expense-approval`, `packs/expense-approval.pack.json` or `urn:x:expense-approval`. */
function prefixFor(id: string): string {
  const stem = (id.split(/[/\\:]/).findLast(Boolean) ?? "").replace(/(?:\.pack)?\.(?:json|md|xlsx|dmn)$/i, "");
  const words =
    stem
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .match(/[A-Za-z0-9]+/g) ?? [];
  const name = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  return /^[A-Z]/.test(name) ? name : `Pack${name}`;
}

/** A prefix that is already taken gets a number. */
export function nameTypes(subjects: readonly TypesSubject[]): NamedTypes[] {
  const taken = new Set<string>();
  function claim(name: string): string {
    let prefix = prefixFor(name);
    for (let number = 2; taken.has(prefix); number++) prefix = `${prefixFor(name)}_${number}`;
    taken.add(prefix);
    return prefix;
  }
  return subjects.map(({ id, pack, graph }) => {
    if (!graph) return { id, prefix: claim(id), pack, title: `${pack.title} ${pack.version}` };
    const { plan, packs } = graph;
    const prefix = claim(`${id}-graph`);
    const nodes = plan.steps.map((step) => {
      const types = { prefix: claim(`${id}-graph-${step.node}`), pack: packs.get(step.node) as Pack, fed: fedTo(step) };
      return [step.node, types] as const;
    });
    return { id, prefix, pack, nodes: new Map(nodes), title: `${plan.graph.id} ${plan.graph.version}` };
  });
}
