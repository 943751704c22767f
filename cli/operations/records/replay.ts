import type { Today } from "../../audit/redecide.ts";
import { replayTrail } from "../../audit/replay.ts";
import { readTrail } from "../../audit/trail-file.ts";
import { EXIT, ok, type Result } from "../../core/diagnostic/result.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import type { Graph } from "../../core/graph/graph.ts";
import type { Plan } from "../../core/graph/plan.ts";
import { loadDeclaredPack } from "../../workspace/load.ts";
import { openProject } from "../../workspace/open.ts";
import type { Project } from "../../workspace/project.ts";
import { supportedExtensionsField } from "../common-fields.ts";
import { integer } from "../field.ts";
import { loadDeclaredGraph, planIn } from "../graphs/files.ts";
import { answer, defineOperation } from "../operation.ts";
import { sinceField, trailFields, withChosenTrail } from "./chosen-trail.ts";
import { admitFor } from "./comparable.ts";

const MOST_DIFFERENCES = 100;

/** A document whose id cannot be read stops the replay: its decisions would pass for another project's. */
function todayOf(project: Project, supportedExtensions: readonly string[]): Result<Today> {
  const packs = new Map<string, LoadedPack>();
  for (const entry of project.packs) {
    const loaded = loadDeclaredPack(project, entry);
    if (!loaded.ok) return loaded;
    if (loaded.value.packId === "" && !loaded.value.evaluator.ok) return loaded.value.evaluator;
    packs.set(entry.id, loaded.value);
  }
  const graphs = new Map<string, { graph: Graph; plan: Result<Plan> }>();
  for (const entry of project.graphs) {
    const graph = loadDeclaredGraph(project, entry);
    if (!graph.ok) return graph;
    graphs.set(entry.id, { graph: graph.value, plan: planIn(project, graph.value) });
  }
  // A plan names only declared packs.
  const load = (id: string): Result<LoadedPack> => ok(packs.get(id) as LoadedPack);
  return ok({ packs, graphs, load, supportedExtensions, admit: admitFor(project) });
}

export const operation = defineOperation({
  summary: "Decide the audit trail's recorded inputs again under today's packs, and show which would now differ.",
  example: "jpack audit replay --since 1200",
  input: {
    ...trailFields,
    since: sinceField,
    limit: integer(
      { argv: "--limit <count>", help: `List at most this many differences (default: ${MOST_DIFFERENCES})` },
      0,
    ),
    supportedExtensions: supportedExtensionsField,
  },
  run({ since = 0, limit = MOST_DIFFERENCES, supportedExtensions, ...choice }, context) {
    const project = openProject(context, choice.config);
    const today = project.ok ? todayOf(project.value, supportedExtensions) : project;
    if (!today.ok) return today;
    return withChosenTrail(context, choice, (file) => {
      const replayed = readTrail(file, (snapshot) => replayTrail(snapshot, today.value, since, limit));
      if (!replayed.ok) return replayed;
      const { status, ...members } = replayed.value;
      const report = { status, rehearsal: true, trailPath: file.name, ...members };
      return answer(report, status === "passed" ? EXIT.ok : EXIT.failed);
    });
  },
});
