import { EXIT, type Failure, refuse } from "../../diagnostic/result.ts";
import { count } from "../../diagnostic/text.ts";
import { uncomparableFacts } from "../../evaluate/comparable.ts";
import type { Json } from "../../json/value.ts";
import type { Pack } from "../../pack/pack.ts";
import type { Project } from "../../project/project.ts";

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
