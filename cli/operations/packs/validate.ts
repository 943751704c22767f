import { statSync } from "node:fs";
import { join } from "node:path";
import { EXIT } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { locator } from "../../core/json/locate.ts";
import type { Folder } from "../../host/files.ts";
import { describeSystemError, errorCode } from "../../host/system-error.ts";
import { openProject } from "../../workspace/open.ts";
import { type Project, type StrayFile, selectPacks } from "../../workspace/project.ts";
import { configField, packIdField } from "../common-fields.ts";
import { type ProjectMembers, projectMembers } from "../envelope.ts";
import { answer, cancelled, defineOperation } from "../operation.ts";
import { anyFailed, type Check, checked } from "./checks.ts";
import { checkPack, entryLocator } from "./validate-pack.ts";

export interface ValidatedPack {
  readonly id: string;
  readonly path: string;
  readonly status: "valid" | "invalid";
  readonly checks: readonly Check[];
}

export interface PackValidateReport extends ProjectMembers {
  readonly status: "valid" | "invalid";
  readonly summary: { readonly total: number; readonly passed: number; readonly failed: number };
  readonly checks?: readonly Check[] | undefined;
  readonly packs: readonly ValidatedPack[];
  readonly strayFiles?: readonly StrayFile[] | undefined;
}

/** A folder that does not exist yet is fine: the first record creates it. */
function auditFolderFault(folder: Folder, dir: string): string | undefined {
  if (folder.escapes(`${dir}/_`)) return "it is not inside the project";
  try {
    return statSync(join(folder.root, dir)).isDirectory() ? undefined : "it is not a folder";
  } catch (error) {
    return errorCode(error) === "ENOENT" ? undefined : describeSystemError(error);
  }
}

export function auditCheck({ folder, config }: Project, dir: string): Check {
  const fault = auditFolderFault(folder, dir);
  return checked("audit-dir-inside-root", fault ? [fault] : [], () => ({
    code: "JPS-AUDIT-WRITE",
    message: `${quotePath(dir)} cannot hold the audit trail: ${fault}`,
    location: config && locator(config)("/audit/dir"),
  }));
}

export const operation = defineOperation({
  summary: "Check the project's packs, matrices, paths, version pins and hints, without running a row.",
  example: "jpack packs validate",
  input: { id: packIdField, config: configField },
  async run(input, context) {
    const opened = openProject(context, input.config);
    if (!opened.ok) return opened;
    const project = opened.value;
    const entries = selectPacks(project, input.id);
    if (!entries.ok) return entries;
    const locate = entryLocator(project);
    const packs: ValidatedPack[] = [];
    for (const entry of entries.value) {
      if (!(await context.proceed(packs.length, entries.value.length, entry.id))) return cancelled();
      const checks = await checkPack(project, entry, locate);
      packs.push({ id: entry.id, path: entry.path, status: anyFailed(checks) ? "invalid" : "valid", checks });
    }
    const { audit, strayFiles } = project;
    const checks = audit && [auditCheck(project, audit.dir)];
    const failed = packs.filter(({ status }) => status === "invalid").length;
    const valid = failed === 0 && strayFiles.length === 0 && !anyFailed(checks ?? []);
    const report: PackValidateReport = {
      status: valid ? "valid" : "invalid",
      ...projectMembers(project),
      summary: { total: packs.length, passed: packs.length - failed, failed },
      checks,
      packs,
      strayFiles: strayFiles.length > 0 ? strayFiles : undefined,
    };
    return answer(report, valid ? EXIT.ok : EXIT.failed);
  },
});
