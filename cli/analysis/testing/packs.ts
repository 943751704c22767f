import { loadPack } from "../../evaluate/admit.ts";
import { sourceFromText } from "../../json/source.ts";

export const fact = (path: string, operator: string, value: unknown) => ({ op: "fact", path, operator, value });
export const is = (path: string, value: unknown) => fact(path, "equals", value);
export const all = (...conditions: object[]) => ({ op: "all", conditions });
export const any = (...conditions: object[]) => ({ op: "any", conditions });
export const rule = (id: string, when: object, outcome: string, onUnknown = "ignore") => ({
  id,
  description: id,
  when,
  outcome,
  onUnknown,
});
export const exception = (id: string, when: object, effect: string, more = {}) => ({
  id,
  description: id,
  when,
  effect,
  onUnknown: "ignore",
  ...more,
});
export const outcomes = (...ids: string[]) => ids.map((id) => ({ id, label: id }));

export function documentWith<Members extends object>(members: Members) {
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
export function packWith(members: object) {
  const { evaluator } = loadPack(sourceFromText("pack.json", JSON.stringify(documentWith(members))));
  if (!evaluator.ok) throw new Error(evaluator.refusal.message);
  return evaluator.value.pack;
}

/** One more pigeon than holes, each alone in a hole: never true, and famously costly to prove so. */
export function pigeonholes(holes: number) {
  const seats = [...Array(holes).keys()];
  const pigeons = [...seats, holes];
  const sits = (pigeon: number, hole: number, value: boolean) => is(`/p${pigeon}h${hole}`, value);
  const apart = (hole: number) =>
    pigeons.flatMap((one) =>
      pigeons.slice(one + 1).map((other) => any(sits(one, hole, false), sits(other, hole, false))),
    );
  return all(
    ...pigeons.map((pigeon) => any(...seats.map((hole) => sits(pigeon, hole, true)))),
    ...seats.map((hole) => all(...apart(hole))),
  );
}
