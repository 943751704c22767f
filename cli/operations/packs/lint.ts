import { EXIT } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { locator } from "../../core/json/locate.ts";
import { declaredEvidence } from "../../core/pack/unvalidated.ts";
import { loadDeclaredPack } from "../../workspace/load.ts";
import { openProject } from "../../workspace/open.ts";
import { selectPacks } from "../../workspace/project.ts";
import { configField, packIdField } from "../common-fields.ts";
import { type ProjectMembers, projectMembers } from "../envelope.ts";
import { document } from "../field.ts";
import { answer, defineOperation } from "../operation.ts";
import { anyFailed, type Check, checked, skipped } from "./checks.ts";
import { identityOf, type PackIdentity } from "./identity.ts";
import { EVIDENCE_PRODUCERS, lintPack } from "./lint-pack.ts";
import { hintedProducers, type Producers, readProducers } from "./lint-producers.ts";
import { entryLocator } from "./validate-pack.ts";

type Status = Check["status"];

export interface LintedPack extends PackIdentity {
  readonly status: Status;
  readonly checks: readonly Check[];
}

export interface PackLintReport extends ProjectMembers {
  readonly status: Status;
  readonly producersSource: "hints" | "manifest";
  readonly summary: Readonly<Record<"total" | Status, number>>;
  readonly checks?: readonly Check[] | undefined;
  readonly packs: readonly LintedPack[];
}

export const producersField = document({
  argv: "--producers <file>",
  help: "A manifest of the facts and evidence that your systems supply (default: the hints in jpack.json)",
});

function statusOf(checks: readonly Check[]): Status {
  return anyFailed(checks) ? "failed" : checks.some(({ status }) => status === "passed") ? "passed" : "skipped";
}

/** `declared` is undefined if some pack was left out, which might have declared any id. */
function unusedEvidence({ evidence, manifest }: Required<Producers>, declared: ReadonlySet<string> | undefined): Check {
  if (evidence.length === 0) return skipped(EVIDENCE_PRODUCERS, "the manifest lists no evidence");
  if (declared === undefined) return skipped(EVIDENCE_PRODUCERS, "--id leaves out packs that may declare it");
  const locate = locator(manifest);
  const unused = [...new Set(evidence)].filter((id) => !declared.has(id));
  return checked(EVIDENCE_PRODUCERS, unused, (id) => ({
    code: "JPS-LINT-EVIDENCE-PRODUCER",
    message: `no pack declares the evidence ${quote(id)}`,
    hint: "correct its spelling, or remove it from the manifest",
    location: locate(`/evidence/${evidence.indexOf(id)}`),
  }));
}

export const operation = defineOperation({
  summary: "Check that something produces each fact and piece of evidence that the packs read.",
  example: "jpack packs lint --producers producers.json",
  input: { id: packIdField, producers: producersField, config: configField },
  run(input, context) {
    const read = input.producers && readProducers(context, input.producers);
    if (read && !read.ok) return read;
    const opened = openProject(context, input.config);
    if (!opened.ok) return opened;
    const [project, manifest] = [opened.value, read?.value];
    const entries = selectPacks(project, input.id);
    if (!entries.ok) return entries;
    const locate = entryLocator(project);
    const declared = new Set<string>();
    const packs = entries.value.map((entry): LintedPack => {
      const loaded = loadDeclaredPack(project, entry);
      if (loaded.ok) for (const id of declaredEvidence(loaded.value.document)) declared.add(id);
      const checks = lintPack(entry, loaded, manifest ?? hintedProducers(entry), locate);
      return { ...identityOf(entry, loaded), status: statusOf(checks), checks };
    });
    const checks = manifest && [unusedEvidence(manifest, packs.length === project.packs.length ? declared : undefined)];
    const having = (status: Status): number => packs.filter((pack) => pack.status === status).length;
    const report: PackLintReport = {
      status: statusOf([...(checks ?? []), ...packs.flatMap((pack) => pack.checks)]),
      ...projectMembers(project),
      producersSource: manifest ? "manifest" : "hints",
      summary: { total: packs.length, passed: having("passed"), failed: having("failed"), skipped: having("skipped") },
      checks,
      packs,
    };
    return answer(report, report.status === "passed" ? EXIT.ok : EXIT.failed);
  },
});
