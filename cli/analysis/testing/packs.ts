import { loadPack } from "../../evaluate/admit.ts";
import { sourceFromText } from "../../json/source.ts";

export const fact = (path, operator, value) => ({ op: "fact", path, operator, value });
export const is = (path, value) => fact(path, "equals", value);
export const all = (...conditions) => ({ op: "all", conditions });
export const any = (...conditions) => ({ op: "any", conditions });
export const not = (condition) => ({ op: "not", condition });
export const rule = (id, when, outcome, onUnknown = "ignore") => ({ id, description: id, when, outcome, onUnknown });
export const exception = (id, when, effect, more = {}) => ({
  id,
  description: id,
  when,
  effect,
  onUnknown: "ignore",
  ...more,
});
export const outcomes = (...ids) => ids.map((id) => ({ id, label: id }));

export function documentWith(members) {
  return {
    specVersion: "0.6.0",
    id: "urn:example:pack",
    version: "1.0.0",
    title: "A pack",
    decision: { intent: "To be analysed.", question: "What happens?" },
    outcomes: outcomes("yes", "no"),
    ...members,
  };
}

/** The typed pack, through the real validator. */
export function packWith(members) {
  const { evaluator } = loadPack(sourceFromText("pack.json", JSON.stringify(documentWith(members))));
  if (!evaluator.ok) throw new Error(evaluator.refusal.message);
  return evaluator.value.pack;
}

/** One more pigeon than holes, each alone in a hole: never true, and famously costly to prove so. */
export function pigeonholes(holes) {
  const seats = [...Array(holes).keys()];
  const pigeons = [...seats, holes];
  const sits = (pigeon, hole, value) => is(`/p${pigeon}h${hole}`, value);
  const apart = (hole) =>
    pigeons.flatMap((one) =>
      pigeons.slice(one + 1).map((other) => any(sits(one, hole, false), sits(other, hole, false))),
    );
  return all(
    ...pigeons.map((pigeon) => any(...seats.map((hole) => sits(pigeon, hole, true)))),
    ...seats.map((hole) => all(...apart(hole))),
  );
}
