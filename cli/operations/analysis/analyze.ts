import * as v from "valibot";
import type { FindingKind } from "../../core/analysis/finding.ts";
import type { Diagnostic } from "../../core/diagnostic/diagnostic.ts";
import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { openProject } from "../../workspace/open.ts";
import { findGraph, findPack, type StrayFile } from "../../workspace/project.ts";
import { configField } from "../common-fields.ts";
import { documentsFault } from "../documents.ts";
import { type DocumentRef, document, field, text } from "../field.ts";
import { answer, type Context, cancelled, defineOperation } from "../operation.ts";
import { packFrom } from "../packs/named-pack.ts";
import { failOnField } from "./fail-on.ts";
import { analyzeProject, failsOn, type PackFindings, type ProjectFindings, packFindings } from "./project-findings.ts";

export interface AnalysisReport extends ProjectFindings {
  readonly status: "analyzed" | "failed" | "invalid";
  readonly exact: boolean;
  readonly failOn?: readonly FindingKind[] | undefined;
  /** The validators' reports on the documents that could not be analysed. */
  readonly diagnostics?: readonly Diagnostic[] | undefined;
  readonly strayFiles?: readonly StrayFile[] | undefined;
}

type Findings = ProjectFindings & Pick<AnalysisReport, "strayFiles">;

async function ofDocuments(
  documents: readonly DocumentRef[],
  config: string | undefined,
  context: Context,
): Promise<Result<Findings>> {
  const packs: PackFindings[] = [];
  for (const reference of documents) {
    const pack = packFrom(reference, config, context);
    if (!pack.ok) return pack;
    if (!(await context.proceed(packs.length, documents.length, pack.value.id))) return cancelled();
    packs.push(packFindings(pack.value, ok(pack.value.loaded)));
  }
  return ok({ packs, graphs: [] });
}

async function ofProject(
  id: string | undefined,
  config: string | undefined,
  context: Context,
): Promise<Result<Findings>> {
  const opened = openProject(context, config);
  if (!opened.ok) return opened;
  const project = opened.value;
  if (id === undefined) {
    const findings = await analyzeProject(project, context.proceed);
    const strayFiles = project.strayFiles.filter(({ path }) => !path.startsWith("matrices/"));
    return findings ? ok({ ...findings, ...(strayFiles.length > 0 && { strayFiles }) }) : cancelled();
  }
  const [pack, graph] = [findPack(project, id), findGraph(project, id)];
  if (!pack.ok && !graph.ok) return pack;
  const chosen = { packs: pack.ok ? [pack.value] : [], graphs: graph.ok ? [graph.value] : [] };
  const findings = await analyzeProject(project, context.proceed, chosen);
  return findings ? ok(findings) : cancelled();
}

const Paths = v.pipe(
  v.array(v.string()),
  v.transform((paths) => paths.filter(Boolean).map((path): DocumentRef => ({ path }))),
);

export const operation = defineOperation({
  summary: "Find everything that packs can do, over all inputs: conflicts, gaps and dead rules.",
  example: "jpack analyze --fail-on conflict,gap",
  tool: {
    name: "experimental_analyze",
    description:
      "Works out what a pack can do over all inputs, and writes nothing. Give `pack_id`, or a draft as `pack`, or neither for the whole project. Lists every reachable disposition, and findings such as conflicts, gaps and dead rules, with a `witness` ({facts, evidence}) that can be evaluated. Only when `exact` is true does a missing finding mean that there is none.",
    output: { exact: v.boolean(), packs: v.array(v.looseObject({})), graphs: v.array(v.looseObject({})) },
  },
  input: {
    files: field<readonly DocumentRef[]>(
      { argv: "[...packs]", help: "Pack files or decision ids (default: the whole project)" },
      Paths,
      Paths,
      [],
    ),
    pack: document({ tool: "pack", help: "A draft pack" }),
    id: text({ argv: "--id <id>", tool: "pack_id", help: "Only the pack, or the graph, with this id" }),
    failOn: failOnField,
    config: configField,
  },
  async run({ files, pack, id, failOn, config }, context) {
    const documents = pack ? [pack] : files;
    if (documents.length > 0 && id !== undefined) {
      const ways = context.door === "argv" ? "pack files or --id" : "`pack` or `pack_id`";
      return refuse("INVOCATION-PACK-ID", EXIT.malformed, `give either ${ways}, not both`);
    }
    const found =
      documentsFault(documents) ??
      (await (documents.length > 0 ? ofDocuments(documents, config, context) : ofProject(id, config, context)));
    if (!found.ok) return found;
    const entries = [...found.value.packs, ...found.value.graphs];
    const diagnostics = entries.flatMap((entry) => entry.diagnostics ?? []);
    const invalid = diagnostics.length > 0 || found.value.strayFiles !== undefined;
    const report: AnalysisReport = {
      status: invalid ? "invalid" : entries.some((entry) => failsOn(failOn, entry)) ? "failed" : "analyzed",
      exact: entries.every(({ exact }) => exact),
      failOn: failOn.length > 0 ? [...new Set(failOn)] : undefined,
      ...found.value,
      diagnostics: diagnostics.length > 0 ? diagnostics : undefined,
    };
    return answer(report, report.status === "analyzed" ? EXIT.ok : EXIT.failed);
  },
});
