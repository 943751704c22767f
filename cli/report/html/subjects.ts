import type { Plan } from "../../graph/plan.ts";
import type { Json } from "../../json/value.ts";
import { planDeclaredGraph } from "../../operations/graphs/files.ts";
import type { Pack } from "../../pack/pack.ts";
import { loadDeclaredPack } from "../../project/packs.ts";
import type { Project } from "../../project/project.ts";
import type { Suite } from "../ci/results.ts";

/** What one section of the page is about. An invalid file has neither `pack` nor `plan`. */
export interface Subject extends Pick<Suite, "kind" | "id" | "path"> {
  /** Left out for one that the run did not test. */
  readonly suite?: Suite | undefined;
  readonly pack?: Pack | undefined;
  readonly document?: Json | undefined;
  readonly plan?: Plan | undefined;
}

/** The run's packs and graphs, with the packs that those graphs use and the graphs that join only those packs. */
export function subjectsOf(suites: readonly Suite[], project: Project): Subject[] {
  const suiteOf = (kind: Suite["kind"], id: string): Suite | undefined =>
    suites.find((suite) => suite.kind === kind && suite.id === id);
  const packsOf = ({ plan }: Subject): string[] => plan?.steps.map(({ pack }) => pack) ?? [];
  const graphs = project.graphs
    .map((entry): Subject => {
      const plan = planDeclaredGraph(project, entry);
      return { ...entry, kind: "graph", suite: suiteOf("graph", entry.id), plan: plan.ok ? plan.value : undefined };
    })
    .filter((graph) => graph.suite || (graph.plan && packsOf(graph).every((id) => suiteOf("pack", id))));
  const used = new Set(graphs.flatMap(packsOf));
  const packs = project.packs
    .filter(({ id }) => suiteOf("pack", id) || used.has(id))
    .map((entry): Subject => {
      const loaded = loadDeclaredPack(project, entry);
      const { pack, document } = loaded.ok && loaded.value.validation.ok ? loaded.value.validation.value : {};
      return { ...entry, kind: "pack", suite: suiteOf("pack", entry.id), pack, document };
    });
  const undeclared = suites.filter((suite) => ![...packs, ...graphs].some((subject) => subject.suite === suite));
  const all = [...packs, ...graphs, ...undeclared.map((suite): Subject => ({ ...suite, suite }))];
  return [...all.filter(({ suite }) => suite), ...all.filter(({ suite }) => !suite)];
}
