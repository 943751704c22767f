import { ALWAYS, type Choice, type Claim, type Logic, not } from "../logic/logic.ts";
import { type Runs, unite } from "../logic/runs.ts";
import { type Box, intersection } from "./box.ts";

/** A box around the points where a claim holds. */
export interface Hull {
  /** Undefined if the claim holds nowhere. */
  readonly box: Box<Choice> | undefined;
  /** Whether the claim holds on all of the box. */
  readonly isExact: boolean;
}

const NOWHERE: Hull = { box: undefined, isExact: true };
const SIDE_STEPS = 20;

function around(parts: readonly Hull[]): Hull {
  const possible = parts.filter(({ box }) => box !== undefined);
  const boxes = possible.flatMap(({ box }) => box ?? []);
  const [first] = boxes;
  if (!first || boxes.length === 1) return possible[0] ?? NOWHERE;
  const everything = possible.find((part) => part.isExact && part.box?.size === 0);
  if (everything) return everything;
  const box = new Map<Choice, Runs>();
  for (const choice of first.keys()) {
    if (boxes.every((each) => each.has(choice)))
      box.set(choice, boxes.map((each) => each.get(choice) ?? []).reduce(unite));
  }
  return { box, isExact: box.size === 1 && possible.every((part) => part.isExact && part.box?.size === 1) };
}

/** Works out each claim's hull once. A row of plain tests is exactly its hull, so it needs no solver. */
export class Hulls {
  private readonly logic: Logic;
  private readonly known = new Map<Claim, Hull>();

  constructor(logic: Logic) {
    this.logic = logic;
  }

  of(claim: Claim): Hull {
    const known = this.known.get(claim);
    if (known) return known;
    const hull = this.measure(claim);
    this.logic.budget.spend(SIDE_STEPS * (1 + (hull.box?.size ?? 0)));
    this.known.set(claim, hull);
    return hull;
  }

  ofAll(claims: readonly Claim[]): Hull {
    const telling = claims.filter((claim) => claim !== ALWAYS);
    if (telling.length === 1) return this.of(telling[0] as Claim);
    const boxes: Box<Choice>[] = [];
    let isExact = true;
    for (const claim of telling) {
      const hull = this.of(claim);
      if (!hull.box) return NOWHERE;
      boxes.push(hull.box);
      isExact &&= hull.isExact;
    }
    const box = intersection(boxes);
    return box ? { box, isExact } : NOWHERE;
  }

  private measure(claim: Claim): Hull {
    const node = this.logic.nodes[claim >> 1] ?? [];
    const isNegated = claim % 2 === 1;
    if (!("size" in node)) return isNegated ? around(node.map((input) => this.of(not(input)))) : this.ofAll(node);
    const split = (claim >> 1) - node.first + 1;
    return { box: new Map([[node, isNegated ? [0, split] : [split, node.size]]]), isExact: true };
  }
}
