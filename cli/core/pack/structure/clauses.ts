import { type JsonObject, textMember } from "../../json/value.ts";
import { child } from "../layer-faults.ts";
import { condition } from "./condition.ts";
import { annotatedExtensions, extensions } from "./extensions.ts";
import { declares, refersTo } from "./grammars.ts";
import { list } from "./list.ts";
import { object, whereMember } from "./object.ts";
import { choice, text } from "./scalars.ts";
import type { Shape } from "./shape.ts";

const NO_PRIORITY = "rules have no priority: make their conditions exclusive, or let an exception override one";

const onUnknown: Shape = {
  ...choice(["ignore", "escalate"]),
  advise: () =>
    "say what a missing fact does: `escalate` leaves the case unresolved, and `ignore` decides without this",
};
const sourceRefs = list(refersTo("source"), { unique: true });
const synonyms = { if: "when", condition: "when", conditions: "when", result: "outcome", sources: "sourceRefs" };

export const rule = object("a rule", {
  required: { id: declares("rule"), description: text, when: condition, outcome: refersTo("outcome"), onUnknown },
  optional: {
    evidenceRequirementRefs: list(refersTo("evidence requirement"), { unique: true }),
    sourceRefs,
    rationale: text,
    extensions: annotatedExtensions,
  },
  synonyms: { ...synonyms, evidence: "evidenceRequirementRefs", reason: "rationale" },
  absent: {
    priority: NO_PRIORITY,
    order: NO_PRIORITY,
    salience: NO_PRIORITY,
    weight: NO_PRIORITY,
    else: "write a second rule, or give the pack a `fallbackOutcome`",
  },
});

/** Each effect, and the one member that it takes. */
const EFFECTS = new Map([
  ["suppress-rule", "targetRule"],
  ["force-outcome", "outcome"],
  ["escalate", undefined],
]);
const ARGUMENTS = ["targetRule", "outcome"];

const argumentSuitsEffect: Shape<JsonObject> = {
  check(exception, path, { faults }) {
    const effect = textMember(exception, "effect");
    if (!EFFECTS.has(effect)) return;
    for (const name of ARGUMENTS) {
      const wanted = EFFECTS.get(effect) === name;
      if (wanted === Object.hasOwn(exception, name)) continue;
      faults.add("EXCEPTION-SHAPE", child(path, name), () => ({
        message: `the effect \`${effect}\` ${wanted ? "needs" : "takes no"} \`${name}\``,
        hint: "`suppress-rule` takes `targetRule`, `force-outcome` takes `outcome`, and `escalate` takes neither",
        part: "name",
      }));
    }
  },
  schema: () => ({
    allOf: [...EFFECTS].map(([effect, wanted]) =>
      whereMember("effect", [effect], {
        allOf: ARGUMENTS.map(
          (name): JsonObject => (name === wanted ? { required: [name] } : { not: { required: [name] } }),
        ),
      }),
    ),
  }),
};

export const exception = object("an exception", {
  required: {
    id: declares("exception"),
    description: text,
    when: condition,
    effect: choice([...EFFECTS.keys()], { suppress: "suppress-rule", force: "force-outcome" }),
    onUnknown,
  },
  optional: { targetRule: refersTo("rule"), outcome: refersTo("outcome"), sourceRefs, extensions },
  synonyms: { ...synonyms, rule: "targetRule", target: "targetRule" },
  absent: { priority: "exceptions have no priority: every one that is true takes effect" },
  across: [argumentSuitsEffect],
});
