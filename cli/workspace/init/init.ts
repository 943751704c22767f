import { lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { EXIT, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { scaffold } from "../../host/scaffold.ts";
import { CONFIG_NAME } from "../open.ts";
import { type Answer, answer, type Workspace } from "../workspace.ts";
import { EDITOR_SETTINGS, editorFiles, SETTINGS_PATH } from "./editor.ts";
import { FIRST_COMMANDS, STARTER_FILES, TABLE_STARTER_FILES } from "./starter.ts";

export interface InitReport {
  readonly status: "created";
  readonly directory: string;
  /** Paths are relative to `directory`. */
  readonly files: readonly { readonly path: string; readonly purpose: string; readonly status: "created" | "kept" }[];
  /** Present if the folder has editor settings of its own: the members to add to them. */
  readonly settingsToAdd?: typeof EDITOR_SETTINGS | undefined;
  /** Commands to run in `directory`. */
  readonly next: readonly string[];
}

const GIT_ATTRIBUTES = {
  path: ".gitattributes",
  purpose: "the same bytes in every checkout",
  text:
    "# Locks and records hold digests of bytes, so a checkout must not convert line endings.\n" +
    ["*.json", "*.pack.md", "*.dmn", "*.csv", "*.tsv"].map((pattern) => `${pattern} text=auto eol=lf\n`).join("") +
    "*.jsonl -text\n",
};

/** A path that cannot be looked at counts as free: writing to it will name the cause. */
function holds(look: () => boolean): boolean {
  try {
    return look();
  } catch {
    return false;
  }
}

export interface InitProjectOptions {
  readonly dir: string | undefined;
  /** Whether the policy is a table in Markdown, and not JSON that the Go runtime can read too. */
  readonly table: boolean;
}

export function initProject(
  { dir = ".", table }: InitProjectOptions,
  workspace: Workspace<"new-file">,
): Result<Answer<InitReport>> {
  const root = resolve(workspace.cwd, dir);
  const exists = (path: string): boolean => holds(() => lstatSync(join(root, path)) !== undefined);
  const hasPacks = holds(() => readdirSync(join(root, "packs")).some((name) => !name.startsWith(".")));
  if (hasPacks || exists(CONFIG_NAME)) {
    const sign = quotePath(join(dir, exists(CONFIG_NAME) ? CONFIG_NAME : "packs"));
    return refuse("INIT-EXISTS", EXIT.io, `there is a project here already: ${sign} exists`, {
      hint: "nothing was changed; `jpack init DIR` starts another, whose .vscode folder suits any project",
    });
  }
  const settings = [GIT_ATTRIBUTES, ...editorFiles()];
  const kept = settings.filter(({ path }) => exists(path));
  const files = [...(table ? TABLE_STARTER_FILES : STARTER_FILES), ...settings];
  const wanted = files.filter((file) => !kept.includes(file));
  const written = scaffold(workspace.permit, workspace.cwd, dir, wanted);
  if (!written.ok) return written;
  const report: InitReport = {
    status: "created",
    directory: dir,
    files: files.map((file) => ({
      path: file.path,
      purpose: file.purpose,
      status: kept.includes(file) ? "kept" : "created",
    })),
    settingsToAdd: kept.some(({ path }) => path === SETTINGS_PATH) ? EDITOR_SETTINGS : undefined,
    next: FIRST_COMMANDS,
  };
  const elsewhere = "$JPACK_CONFIG is set, so commands will use that project and not this one until you unset it";
  const endings = "your .gitattributes was left alone; give packs `eol=lf` there, or a lock will fail on Windows";
  const notes = [...(workspace.config ? [elsewhere] : []), ...(kept.includes(GIT_ATTRIBUTES) ? [endings] : [])];
  return answer(report, EXIT.ok, { notes });
}
