import { all, any, evaluatorOf, fact } from "../../evaluate/testing/packs.ts";

export const is = (path: string, value: unknown) => fact(path, "equals", value);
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
  return evaluatorOf(documentWith(members)).pack;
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
