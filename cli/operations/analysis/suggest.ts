import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { CANDIDATES_VERSION, type Candidate, candidatesText } from "../../core/analysis/suggest/candidates.ts";
import { EXIT, type Failure, refuse } from "../../core/diagnostic/result.ts";
import { count, describeSize, quotePath } from "../../core/diagnostic/text.ts";
import { MIB } from "../../core/json/limits.ts";
import { byteLength } from "../../core/json/source.ts";
import { openProject } from "../../workspace/open.ts";
import { declaredPaths, type Project, selectPacks } from "../../workspace/project.ts";
import { configField, packIdField, writeField } from "../common-fields.ts";
import { deliver } from "../documents.ts";
import { type ProjectMembers, projectMembers } from "../envelope.ts";
import { flag, integer, text } from "../field.ts";
import { answer, cancelled, defineOperation } from "../operation.ts";
import { type PackSuggestions, suggestFor } from "./suggest-one.ts";

export interface SuggestionReport extends ProjectMembers {
  readonly status: "suggested" | "skipped";
  readonly label: string;
  readonly candidatesVersion: string;
  readonly summary: Readonly<Record<"total" | "suggested" | "skipped" | "candidates", number>>;
  readonly packs: readonly PackSuggestions[];
  readonly writtenTo?: string | undefined;
}

const MOST_CANDIDATES = 500;
const OUTPUT_BYTES = 16 * MIB;

/** The same for every name of one file, whether or not it exists yet. */
function identity(path: string): string {
  try {
    return realpathSync.native(path).toLowerCase();
  } catch {
    return dirname(path) === path ? path : join(identity(dirname(path)), basename(path).toLowerCase());
  }
}

/** Candidates in a declared file's place would be read as that file. */
function targetFault(project: Project, cwd: string, write: string | undefined): Failure | undefined {
  if (write === undefined || write === "-") return undefined;

  const target = identity(resolve(cwd, write));
  if (!declaredPaths(project).some((path) => identity(resolve(project.folder.root, path)) === target)) return undefined;
  const hint = "candidates have no expectations yet, so give them a file of their own";
  return refuse("SUGGEST-PATH", EXIT.failed, `${quotePath(write)} is one of the project's own files`, { hint });
}

export const operation = defineOperation({
  summary: "Write a few inputs that together reach every probe and notice every variant.",
  example: "jpack packs suggest --id refunds --write candidates.json",
  writes: ["new-file"],
  input: {
    id: packIdField,
    base: text({ argv: "--base <row-id>", help: "Keep each input as close as possible to this row (needs --id)" }),
    max: integer(
      {
        argv: "--max <n>",
        help: `Refuse to give more candidates than this (default: ${MOST_CANDIDATES})`,
        code: "INVOCATION-SUGGEST-MAX",
      },
      1,
    ),
    hugs: flag({ argv: "--include-hugs", help: "Also try a hundredth of a unit to each side of each threshold" }),
    write: writeField,
    config: configField,
  },
  async run({ id, base, max = MOST_CANDIDATES, hugs, write, config }, context) {
    if (base !== undefined && id === undefined)
      return refuse("INVOCATION-SUGGEST-BASE", EXIT.malformed, "--base needs --id");
    const project = openProject(context, config);
    if (!project.ok) return project;
    const entries = targetFault(project.value, context.cwd, write) ?? selectPacks(project.value, id);
    if (!entries.ok) return entries;
    const [packs, candidates]: [PackSuggestions[], Candidate[]] = [[], []];
    for (const entry of entries.value) {
      if (!(await context.proceed(packs.length, entries.value.length, entry.id))) return cancelled();
      const suggested = await suggestFor(project.value, entry, { base, hugs });
      if (!suggested.ok) return suggested;
      packs.push(suggested.value.result);
      for (const candidate of suggested.value.candidates) candidates.push(candidate);
    }
    const hint = "choose one pack with --id";
    if (candidates.length > max) {
      const message = `there are ${count(candidates.length, "candidate")}, and --max is ${max}`;
      return refuse("RESOURCE-SUGGEST-CANDIDATE-LIMIT", EXIT.malformed, message, { hint: `raise --max, or ${hint}` });
    }
    const file = candidatesText(candidates);
    if (byteLength(file) > OUTPUT_BYTES) {
      return refuse(
        "RESOURCE-SUGGEST-OUTPUT-BYTES",
        EXIT.malformed,
        `the candidates come to more than ${describeSize(OUTPUT_BYTES)}`,
        { hint },
      );
    }
    const delivery = deliver(context, write, file, "SUGGEST-WRITE");
    if (!delivery.ok) return delivery;
    const { writtenTo, document } = delivery.value;
    const suggested = packs.filter(({ status }) => status === "suggested").length;
    const report: SuggestionReport = {
      status: suggested > 0 ? "suggested" : "skipped",
      label: "Inputs without expectations. A person takes each expectation from the policy, not from the pack.",
      ...projectMembers(project.value),
      candidatesVersion: CANDIDATES_VERSION,
      summary: { total: packs.length, suggested, skipped: packs.length - suggested, candidates: candidates.length },
      packs,
      writtenTo,
    };
    const line = (pack: PackSuggestions): string =>
      `${pack.id}: ${count(pack.candidates, "candidate")}${pack.detail ? `; ${pack.detail}` : ""}`;
    return answer(report, EXIT.ok, { document, notes: document === undefined ? [] : packs.map(line) });
  },
});
