import * as v from "valibot";
import { compareText } from "../../core/json/order.ts";
import { type FactUse, factUses } from "../../core/pack/fact-uses.ts";
import { consultedFactPaths, declaredEvidence } from "../../core/pack/unvalidated.ts";
import { loadDeclaredPack } from "../../workspace/load.ts";
import type { Hint, PackEntry, Project, StrayFile } from "../../workspace/project.ts";
import { configField } from "../common-fields.ts";
import { type ProjectMembers, projectMembers } from "../envelope.ts";
import { type NoProject, projectToList } from "../listing.ts";
import { answer, defineOperation } from "../operation.ts";
import { identityOf, type MatrixPaths, matrixPathsOf, type PackIdentity } from "./identity.ts";
import { whyUnreadable } from "./readable.ts";

export interface ListedPack extends PackIdentity, MatrixPaths {
  readonly matrix: boolean;
  readonly description?: string | undefined;
  readonly expectedVersion?: string | undefined;
  readonly expectedVersionStatus: "unset" | "matches" | "differs" | "unknown";
  readonly evidenceRequirements: readonly string[];
  readonly consultedFactPaths: readonly string[];
  readonly facts: readonly Hint[];
  readonly evidence: readonly Hint[];
  /** These three are present for a valid pack. */
  readonly question?: string | undefined;
  readonly outcomes?: readonly string[] | undefined;
  readonly consultedFacts?: readonly FactUse[] | undefined;
  readonly detail?: string | undefined;
}

export type PackList = ((ProjectMembers & { readonly status: "valid" }) | NoProject) & {
  readonly packs: readonly ListedPack[];
  readonly strayFiles?: readonly StrayFile[] | undefined;
};

function describePack(project: Project, entry: PackEntry): ListedPack {
  const loaded = loadDeclaredPack(project, entry);
  const { document, validation, packVersion } = loaded.ok ? loaded.value : {};
  const pack = validation?.ok ? validation.value.pack : undefined;
  const { description, expectedVersion, facts, evidence } = entry;
  const pinned = !packVersion ? "unknown" : packVersion === expectedVersion ? "matches" : "differs";
  return {
    ...identityOf(entry, loaded),
    ...matrixPathsOf(entry),
    matrix: entry.matrices.length > 0,
    description,
    expectedVersion,
    expectedVersionStatus: expectedVersion === undefined ? "unset" : pinned,
    evidenceRequirements: declaredEvidence(document),
    consultedFactPaths: consultedFactPaths(document),
    facts,
    evidence,
    question: pack?.decision.question,
    outcomes: pack?.outcomes.map(({ id }) => id),
    consultedFacts: pack && factUses(pack).sort((a, b) => compareText(a.path, b.path)),
    detail: whyUnreadable(loaded),
  };
}

export const operation = defineOperation({
  summary: "List the project's packs, with the facts and evidence that each one reads.",
  example: "jpack list-packs",
  tool: {
    name: "list_packs",
    description:
      'Lists the decisions that this project can make. Start here. For each pack, `consultedFacts` gives every fact it reads (a JSON Pointer) with the types, values and thresholds it is compared with, which is enough to build `facts`; type `decimal-string` means a number written as a string, such as "42.50".',
    output: { packs: v.array(v.looseObject({})) },
  },
  input: { config: configField },
  run(input, context) {
    const found = projectToList(context, input.config);
    if (!found.ok) return found;
    const project = found.value;
    if ("status" in project) return answer<PackList>({ ...project, packs: [] });
    return answer<PackList>({
      status: "valid",
      ...projectMembers(project),
      packs: project.packs.map((entry) => describePack(project, entry)),
      strayFiles: project.strayFiles.length > 0 ? project.strayFiles : undefined,
    });
  },
});
