import { describeProblem, ok, type Result } from "../core/diagnostic/result.ts";
import { CONFIG_NAME, chosenConfig, openProject } from "../workspace/open.ts";
import type { Project } from "../workspace/project.ts";
import { KIND } from "./envelope.ts";
import type { Context } from "./operation.ts";

export interface NoProject {
  readonly status: "none";
  readonly kind: typeof KIND;
  readonly configPath: string;
  readonly note: string;
}

/** An agent that lists a folder without a project gets an empty answer. On argv that is an error. */
export function projectToList(context: Context, config: string | undefined): Result<Project | NoProject> {
  const project = openProject(context, config);
  if (project.ok || context.door === "argv" || project.refusal.code !== "JPS-PROJECT-CONFIG-READ") return project;
  const configPath = chosenConfig(context) ?? CONFIG_NAME;
  return ok({ status: "none", kind: KIND, configPath, note: describeProblem(project.refusal) });
}
