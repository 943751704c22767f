import { Decimal } from "../../formula/decimal.ts";
import { type Checked, partsOf } from "../../formula/syntax.ts";
import type { Scalar } from "../../formula/value.ts";
import { isDecimal } from "../../json/decimal.ts";
import { operandsOf, type Pack } from "../../pack/pack.ts";
import { sitesOf } from "../../pack/sites.ts";
import { exampleOf } from "../formulas/inputs.ts";
import { attempt } from "../logic/budget.ts";
import { placesOf, valuesFor, withValue } from "../space/moves.ts";
import type { Witness } from "../space/witness.ts";

const MOST_VARIED = 40;
const MOST_VALUES_EACH = 60;
const MOST_NEARBY = 5000;

function constantsIn(packs: readonly Pack[]): Scalar[][] {
  return packs.map((pack) => {
    const operands = sitesOf(pack).flatMap(({ comparison }) => operandsOf(comparison));
    const constants = operands.flatMap((value): Scalar[] =>
      typeof value === "string" ? [(isDecimal(value) && Decimal.parse(value)) || value] : [],
    );
    const visit = (node: Checked): void => {
      if (node.kind === "literal" && node.value !== null) constants.push(node.value);
      partsOf(node).forEach(visit);
    };
    for (const { body } of pack.facts?.formulas ?? []) visit(body);
    return constants;
  });
}

/** The cases, and then inputs that differ from one of them in one place. Constants that changed are tried first. */
export function* casesAndNearby(old: Pack, next: Pack, cases: readonly Witness[]): Generator<Witness> {
  yield* cases;
  const tree = (next.facts ?? old.facts)?.tree;
  if (!tree) return;
  const [before = [], after = []] = constantsIn([old, next]);
  const former = new Set(before.map(String));
  const shared = new Set(after.map(String).filter((text) => former.has(text)));
  const distinct = new Map([...after, ...before].map((constant) => [String(constant), constant]));
  const constants = new Set(
    [...distinct.values()]
      .sort((a, b) => Number(shared.has(String(a))) - Number(shared.has(String(b))))
      .slice(0, MOST_VALUES_EACH),
  );
  const evidence = Object.fromEntries(next.evidenceRequirements.map(({ id }) => [id, "present"]));
  const example = attempt(() => exampleOf(tree));
  const stride = Math.ceil(cases.length / MOST_VARIED);
  const varied = [
    ...cases.filter((_, index) => index % stride === 0),
    ...(example.exact ? [{ facts: example.value, evidence }] : []),
  ];
  for (const base of varied) {
    const places = placesOf(base.facts, tree, [""]);
    const tried = attempt(() => valuesFor(base.facts, places, { constants }));
    const share = Math.ceil(MOST_NEARBY / varied.length / places.length);
    for (const [index, { tokens }] of places.entries()) {
      for (const value of [...(tried.exact ? (tried.value[index] ?? []) : []).slice(0, share), null]) {
        yield { facts: withValue(base.facts, tokens, value) ?? {}, evidence: base.evidence };
      }
    }
  }
}
