import { resolve } from "node:path";
import { withProjectTrail } from "../../audit/project-trail.ts";
import type { TrailFile } from "../../audit/trail-file.ts";
import { EXIT, type Failure, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { openProject } from "../../workspace/open.ts";
import { configField } from "../common-fields.ts";
import { documentsFault } from "../documents.ts";
import { type InputOf, integer, text } from "../field.ts";
import type { Context } from "../operation.ts";

export const trailFields = {
  trail: text({ argv: "--trail <file>", help: "The trail (default: evaluations.jsonl in the project's audit folder)" }),
  config: configField,
};

export const sinceField = integer({ argv: "--since <line>", help: "Only the records after this line" }, 0);

export function notATrail({ name }: TrailFile): Failure {
  return refuse("AUDIT-READ", EXIT.io, `${quotePath(name)} is not an audit trail: none of its lines is a record`);
}

/** Calls `use` with the trail that was named, or else the project's. */
export function withChosenTrail<T>(
  context: Context,
  { trail, config }: InputOf<typeof trailFields>,
  use: (file: TrailFile) => Result<T>,
): Result<T> {
  if (trail === "-") return refuse("INVOCATION-STDIN", EXIT.malformed, "a trail cannot come from stdin");
  const named = (name: string): Result<T> =>
    documentsFault([{ path: name }]) ?? use({ path: resolve(context.cwd, name), name });
  if (trail && !config) return named(trail);
  const project = openProject(context, config);
  if (!project.ok) return project;
  if (trail) return named(trail);
  const { folder, audit } = project.value;
  if (audit) return withProjectTrail(folder, audit.dir, use);
  const hint = 'declare "audit": {"dir": "audit"} in jpack.json, or name a trail with --trail';
  return refuse("INVOCATION-AUDIT-TRAIL", EXIT.malformed, "the project keeps no audit trail", { hint });
}
