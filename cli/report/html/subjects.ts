import { GRAPH_BYTES } from "../../core/graph/graph.ts";
import type { Plan } from "../../core/graph/plan.ts";
import type { Json } from "../../core/json/value.ts";
import type { Pack } from "../../core/pack/pack.ts";
import { readRegularFile } from "../../host/read-file.ts";
import { graphFrom, loadDeclaredGraph, loadDeclaredPack, planDeclaredGraph, planIn } from "../../workspace/load.ts";
import { type Project, rowFilesOf } from "../../workspace/project.ts";
import type { Suite } from "../ci/results.ts";
import { graphTestInputs, packTestInputs, type TestInputs } from "./test-inputs.ts";

/** What one section of the page is about. An invalid file has neither `pack` nor `plan`. */
export interface Subject extends Pick<Suite, "kind" | "id" | "path"> {
  /** Left out for one that the run did not test. */
  readonly suite?: Suite | undefined;
  readonly pack?: Pack | undefined;
  readonly document?: Json | undefined;
  readonly plan?: Plan | undefined;
  readonly testInputs?: TestInputs | undefined;
}

function planOf(project: Project, { path, location }: Suite): Plan | undefined {
  const entry = project.graphs.find((graph) => graph.path === path);
  const graph = entry
    ? loadDeclaredGraph(project, entry)
    : graphFrom(readRegularFile(location.file, path, GRAPH_BYTES));
  const plan = graph.ok ? planIn(project, graph.value) : graph;
  return plan.ok ? plan.value : undefined;
}

/** Rows that were named on the command line are not the project's, whose inputs would be the wrong ones. */
async function testedGraph(project: Project, suite: Suite): Promise<Subject> {
  const plan = planOf(project, suite);
  const entry = project.graphs.find(({ path }) => path === suite.path);
  const isOwn = entry?.rows !== undefined && entry.rows === (suite.rowsPath ?? entry.rows);
  const testInputs = isOwn && plan ? await graphTestInputs(project, rowFilesOf(entry), plan.graph, suite) : undefined;
  return { ...suite, suite, plan, testInputs };
}

function packsOf({ plan }: Subject): string[] {
  return plan?.steps.map(({ pack }) => pack) ?? [];
}

/** The run's packs and graphs, then the graphs that join only those packs and the packs that those graphs use. */
export async function subjectsOf(suites: readonly Suite[], project: Project): Promise<Subject[]> {
  const packSuites = new Map(suites.filter(({ kind }) => kind === "pack").map((suite) => [suite.id, suite]));
  const tested = suites.filter(({ kind }) => kind === "graph");
  const others = (tested.length > 0 ? [] : project.graphs).flatMap((entry): Subject[] => {
    const plan = planDeclaredGraph(project, entry);
    return plan.ok ? [{ ...entry, kind: "graph", plan: plan.value }] : [];
  });
  const graphs = [
    ...(await Promise.all(tested.map((suite) => testedGraph(project, suite)))),
    ...others.filter((graph) => packsOf(graph).every((id) => packSuites.has(id))),
  ];
  const used = new Set(graphs.flatMap(packsOf));
  const loading = project.packs
    .filter(({ id }) => packSuites.has(id) || used.has(id))
    .map(async (entry): Promise<Subject> => {
      const loaded = await loadDeclaredPack(project, entry);
      const { pack, document } = loaded.ok && loaded.value.validation.ok ? loaded.value.validation.value : {};
      const suite = packSuites.get(entry.id);
      const testInputs =
        suite && loaded.ok ? await packTestInputs(project, entry.matrices, loaded.value, suite) : undefined;
      return { ...entry, kind: "pack", suite, pack, document, testInputs };
    });
  const packs = await Promise.all(loading);
  return packSuites.size > 0 ? [...packs, ...graphs] : [...graphs, ...packs];
}
