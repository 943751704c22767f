import { describeProblem, ok, type Result } from "../core/diagnostic/result.ts";
import { KIND } from "./members.ts";
import { CONFIG_NAME } from "./open.ts";
import type { Project } from "./project.ts";
import type { Workspace } from "./workspace.ts";

export interface NoProject {
  readonly status: "none";
  readonly kind: typeof KIND;
  readonly configPath: string;
  readonly note: string;
}

/** An agent that lists a folder without a project wants an empty answer, and a script an error. */
export function projectToList(workspace: Workspace, allowNoProject: boolean): Result<Project | NoProject> {
  const project = workspace.project();
  if (project.ok || !allowNoProject || project.refusal.code !== "JPS-PROJECT-CONFIG-READ") return project;
  const configPath = workspace.config ?? CONFIG_NAME;
  return ok({ status: "none", kind: KIND, configPath, note: describeProblem(project.refusal) });
}
