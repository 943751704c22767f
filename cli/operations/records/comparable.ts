import { EXIT, type Failure, refuse } from "../../core/diagnostic/result.ts";
import { count } from "../../core/diagnostic/text.ts";
import { uncomparableFacts } from "../../core/evaluate/comparable.ts";
import type { Json } from "../../core/json/value.ts";
import type { Pack } from "../../core/pack/pack.ts";
import type { Project } from "../../workspace/project.ts";

export type Admit = (pack: Pack, facts: Json) => Failure | undefined;

function comparableFault(pack: Pack, facts: Json): Failure | undefined {
  const [first, ...others] = uncomparableFacts(pack, facts, "some");
  if (first === undefined) return undefined;
  const more = others.length > 0 ? `, and ${count(others.length, "more fact")} cannot be compared` : "";
  const message = `the project sets requireComparableFacts: ${first.message}${more}`;
  return refuse("FACTS-COMPARABLE-REQUIRED", EXIT.failed, message, { hint: first.hint });
}

/** The project's rule on facts, which holds for rehearsals too. */
export function admitFor(project: Project | undefined): Admit {
  return project?.requireComparableFacts ? comparableFault : () => undefined;
}
