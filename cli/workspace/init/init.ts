import { lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { EXIT, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { scaffold } from "../../host/scaffold.ts";
import { CONFIG_NAME } from "../open.ts";
import { type Answer, answer, type Workspace } from "../workspace.ts";
import { EDITOR_SETTINGS, editorFiles, SETTINGS_PATH } from "./editor.ts";
import { FIRST_COMMANDS, STARTER_FILES } from "./starter.ts";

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
}

export function initProject(
  { dir = "." }: InitProjectOptions,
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
  const editor = editorFiles();
  const kept = editor.filter(({ path }) => exists(path));
  const files = [...STARTER_FILES, ...editor];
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
  return answer(report, EXIT.ok, { notes: workspace.config ? [elsewhere] : [] });
}
