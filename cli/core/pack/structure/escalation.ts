import { listed, quote } from "../../diagnostic/text.ts";
import { isArray, type JsonObject, member } from "../../json/value.ts";
import { child } from "../layer-faults.ts";
import { TARGET_KINDS, TRIGGERS } from "../pack.ts";
import { isAtLeast } from "../versions.ts";
import { extensions } from "./extensions.ts";
import { list } from "./list.ts";
import { implies, object, reportMissing } from "./object.ts";
import { choice, text } from "./scalars.ts";
import { named, type Shape } from "./shape.ts";

const NOUN = "an escalation";

const NO_TRIGGER = new Map([["exception-escalation", "an `escalate` exception needs no trigger, so remove this one"]]);

const triggers = named(
  "triggers",
  list(choice(TRIGGERS, {}, NO_TRIGGER), { least: 1, arity: "ESCALATION-TRIGGERS", unique: true }),
);

const target = named(
  "target",
  object("a target", {
    required: { kind: choice(TARGET_KINDS, { human: "human-role", role: "human-role" }), name: text },
    synonyms: { type: "kind" },
  }),
);

const route = object("a route", { required: { target }, optional: { triggers } });

const oneDestination: Shape<JsonObject> = {
  check(escalation, path, walk) {
    const hasTarget = Object.hasOwn(escalation, "target");
    if (!isAtLeast(walk.version, "0.3.0")) {
      if (!hasTarget) reportMissing(NOUN, "target", path, walk);
    } else if (hasTarget === Object.hasOwn(escalation, "routes")) {
      walk.faults.add("ONEOF", path, () => ({
        message: `${NOUN} ${hasTarget ? "cannot have both `target` and" : "needs `target` or"} \`routes\``,
        hint: "use `target` for one destination and `routes` for several",
      }));
    }
  },
  schema({ version }) {
    const direct = { required: ["target"] };
    return isAtLeast(version, "0.3.0") ? { oneOf: [direct, { required: ["routes"] }] } : direct;
  },
};

const routesNarrowTriggers: Shape<JsonObject> = {
  check(escalation, path, { version, faults }) {
    const [parent, routes] = [member(escalation, "triggers"), member(escalation, "routes")];
    if (!isAtLeast(version, "0.3.0") || !isArray(parent) || !isArray(routes)) return;
    const unlisted = TRIGGERS.filter((trigger) => !parent.includes(trigger));
    for (const [index, item] of routes.entries()) {
      const own = member(item, "triggers");
      const strays = isArray(own) ? unlisted.filter((trigger) => own.includes(trigger)) : [];
      if (strays.length === 0) continue;
      faults.add("NOT", child(child(child(path, "routes"), index), "triggers"), () => ({
        message: `this route waits for ${listed(strays.map(quote))}, which the escalation does not list`,
        hint: "a route can only narrow the escalation's `triggers`: add it there too",
      }));
    }
  },
  schema({ version }): JsonObject {
    if (!isAtLeast(version, "0.3.0")) return {};
    const ties = TRIGGERS.map((trigger) => {
      const without = { properties: { triggers: { not: { contains: { const: trigger } } } } };
      return implies(without, { properties: { routes: { items: without } } });
    });
    return { allOf: ties };
  },
};

export const escalation = object(NOUN, {
  required: { triggers },
  optional: { target, routes: list(route, { least: 1, most: "routes" }), message: text, extensions },
  since: { routes: "0.3.0" },
  across: [oneDestination, routesNarrowTriggers],
});
