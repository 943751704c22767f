import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import type { Citation } from "../../core/matrix/citations.ts";
import type { Project } from "../../workspace/project.ts";
import type { Context } from "../operation.ts";
import { type Admit, admitFor } from "./comparable.ts";
import type { Recorder } from "./recorder.ts";
import { type Review, reviewOf, type Subject, UNCHECKED } from "./review.ts";

/** The project's rules for one call. */
export interface Deciding extends Review {
  readonly admit: Admit;
  /** Absent for a rehearsal, and where the project keeps no trail. */
  readonly recorder?: Recorder | undefined;
}

export interface Occasion {
  readonly project: Project | undefined;
  readonly subject: Subject;
  readonly rehearsal: boolean;
  readonly cites: readonly Citation[];
}

/** Checks the subject against the lock and readies the trail. A rehearsal touches neither, nor loads the trail's code. */
export async function beginDeciding(context: Context<"audit">, occasion: Occasion): Promise<Result<Deciding>> {
  const { project, subject, rehearsal, cites } = occasion;
  const admit = admitFor(project);
  if (rehearsal) return ok({ ...UNCHECKED, admit });
  if (cites.length > 0 && !project?.audit) {
    const hint = "declare `audit.dir` in jpack.json, or leave the citations out";
    return refuse("INVOCATION-CITES", EXIT.malformed, "citations would be lost: there is no audit trail", { hint });
  }
  const review = project ? reviewOf(project, subject) : ok(UNCHECKED);
  if (!review.ok) return review;
  if (!project?.audit) return ok({ ...review.value, admit });
  const { recorderFor } = await import("./recorder.ts");
  const recorder = recorderFor(context, project.folder, project.audit, { ...review.value.members, cites });
  return ok({ ...review.value, admit, recorder });
}
