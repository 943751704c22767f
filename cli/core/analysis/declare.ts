// Declares the inputs of a Core pack from how its rules use them, so that `null` becomes a missing value, a JSON number
// is ordered like a decimal string, and a value of another type gets no decision.

import { EXIT, type Failure, ok, type Result, refuse } from "../diagnostic/result.ts";
import { listed, quote } from "../diagnostic/text.ts";
import { SCALAR_READERS } from "../formula/prepare.ts";
import { groupBy } from "../json/group-by.ts";
import type { Locator } from "../json/locate.ts";
import { isAncestor, select, tokensOf } from "../json/pointer.ts";
import {
  describeType,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  member,
  setMember,
  typeOf,
} from "../json/value.ts";
import { type Exception, FACTS_EXTENSION, isOrdered, operandsOf, type Pack, type Rule } from "../pack/pack.ts";
import { type Site, sitesOf } from "../pack/sites.ts";
import { contextOf } from "./context.ts";
import { attempt, Budget, type Exactness, exactness } from "./logic/budget.ts";
import { type Claim, not } from "./logic/logic.ts";
import type { Action } from "./model.ts";
import { withValue } from "./space/moves.ts";
import type { Witness } from "./space/witness.ts";
import { GRADE } from "./values/samples.ts";

const PLAIN_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;

interface Declaration {
  readonly name: string;
  readonly type: "text" | "boolean" | "decimal";
}

function cannotDeclare({ comparison, pointer }: Site, locate: Locator, why: string, hint: string): Failure {
  const message = `${comparison.path === "" ? "the facts document" : quote(comparison.path)} cannot be declared: ${why}`;
  return refuse("DECLARE-TYPE", EXIT.failed, message, { hint, location: locate(pointer) });
}

function declarationFor(path: string, sites: readonly Site[], locate: Locator): Result<Declaration> {
  const tokens = tokensOf(path);
  const name = tokens.every((token) => PLAIN_NAME.test(token)) ? tokens.join(".") : path;
  const operands = sites.flatMap((site) => operandsOf(site.comparison).map((value) => ({ site, value })));
  const odd = operands.find(({ value }) => value === null || isArray(value) || isObject(value));
  if (odd?.value === null) {
    const hint =
      'a declared input that is `null` is missing: take this test out, or give the rule `"onUnknown": "escalate"`';
    return cannotDeclare(odd.site, locate, "a rule compares it with null", hint);
  }
  if (odd || path === "") {
    const hint = "declare its members by hand, and compare them one by one or in a formula";
    return cannotDeclare(odd?.site ?? (sites[0] as Site), locate, "a rule compares it whole", hint);
  }
  const isNumber =
    sites.some(({ comparison }) => isOrdered(comparison)) || operands.some(({ value }) => typeOf(value) === "number");
  const type = isNumber ? "decimal" : typeof operands[0]?.value === "boolean" ? "boolean" : "text";
  const misfit = operands.find(({ value }) => SCALAR_READERS[type](value) === undefined);
  if (!misfit) return ok({ name, type });
  const why = `it is ${type === "text" ? "text" : `a ${isNumber ? "number" : "Boolean"}`}, but is also compared with ${describeType(typeOf(misfit.value))} that is not`;
  return cannotDeclare(
    misfit.site,
    locate,
    why,
    "an input has one type: mend the rule, or give the other meaning a fact of its own",
  );
}

/** In the prepared facts a number is its shortest decimal string, so that is what a rule must hold it against. */
function withShortestNumbers(document: Json, pack: Pack, { comparison, pointer }: Site): Json {
  if (isOrdered(comparison)) return document;
  const set = comparison.operator === "in" ? pack.valueSets.findIndex(({ id }) => id === comparison.valueSet) : -1;
  const places = operandsOf(comparison).map((_, index) => {
    if (set >= 0) return `/valueSets/${set}/entries/${index}/value`;
    return comparison.operator === "in" ? `${pointer}/value/${index}` : `${pointer}/value`;
  });
  return places.reduce((sofar: Json, place) => {
    const shortest = String(SCALAR_READERS.decimal(select(sofar, place)));
    return select(sofar, place) === shortest ? sofar : (withValue(sofar, tokensOf(place), shortest) as Json);
  }, document);
}

/** The pack's document with `jpack.facts`. It declares no domain, since rules do not show which values are possible. */
export function declareInputs(document: JsonObject, pack: Pack, locate: Locator): Result<Json> {
  const uses = groupBy(sitesOf(pack), ({ comparison }) => comparison.path);
  const inputs: Record<string, Json> = {};
  let declared: Json = document;
  for (const [path, sites] of uses) {
    const inner = [...uses.keys()].filter((other) => isAncestor(path, other));
    if (inner.length > 0) {
      const why = `rules read both it and ${listed(inner.slice(0, 3).map(quote))}`;
      return cannotDeclare(sites[0] as Site, locate, why, "an input is one value or a record, and not both");
    }
    const declaration = declarationFor(path, sites, locate);
    if (!declaration.ok) return declaration;
    setMember(inputs, declaration.value.name, declaration.value.type);
    if (declaration.value.type === "decimal")
      declared = sites.reduce((sofar: Json, site) => withShortestNumbers(sofar, pack, site), declared);
  }
  const required = [...new Set([...pack.requiredExtensions, FACTS_EXTENSION])];
  const extension = member(member(document, "extensions"), FACTS_EXTENSION) ?? { version: "1", inputs };
  const requiring = withValue(declared, ["metadata", "requiredExtensions"], required);
  return ok(withValue(requiring, ["extensions", FACTS_EXTENSION], extension) as Json);
}

/** A rule or exception that is passed over for lack of an input, while the pack still gives an outcome. */
export interface IgnoredUnknown {
  readonly id: string;
  /** Of its `onUnknown`. */
  readonly pointer: string;
  /** The pointers of the inputs that it reads and the witness lacks. */
  readonly missing: readonly string[];
  readonly outcomeId: string;
  readonly witness: Witness;
}

/** For a pack that declares its inputs. */
export function ignoredUnknowns(pack: Pack): Exactness & { readonly ignored: readonly IgnoredUnknown[] } {
  const ignored: IgnoredUnknown[] = [];
  const tried = attempt(() => {
    const { space, conditions, model, finder, replay, fewFire } = contextOf(pack, new Budget());
    const { logic } = space;
    const decided = [...model.endings.values()].filter(({ decision }) => decision.disposition.kind === "outcome");
    const look = ({ clause, pointer }: Action<Rule | Exception>, reached: readonly Claim[]): void => {
      if (clause.onUnknown !== "ignore") return;
      const { isTrue, isFalse } = conditions.of(clause.when);
      const read = logic.choicesIn([isTrue, isFalse]);
      const inputs = space.inputs.filter(({ choice }) => read.has(choice));
      const lacksOne = logic.any(
        inputs.map((input) => not(logic.among(input.choice, space.complete.get(input.choice) ?? []))),
      );
      const found = finder.find(
        [not(isTrue), not(isFalse), lacksOne, ...reached, logic.any(decided.map(({ claim }) => claim))],
        fewFire,
      );
      if (!found) return;
      const holds = logic.truthsAt(found.point);
      const { decision } = decided.find(({ claim }) => holds(claim)) as (typeof decided)[number];
      const lacking = inputs.filter(({ choice, samples }) => samples[found.point(choice)]?.grade === GRADE.missing);
      ignored.push({
        id: clause.id,
        pointer: `${pointer}/onUnknown`,
        missing: lacking.flatMap(({ variable }) => [...variable.sources.pointers]),
        outcomeId: decision.disposition.outcomeId ?? "",
        witness: replay.confirmEnding(found.witness, decision),
      });
    };
    for (const rule of model.rules) {
      const suppressors = model.exceptions.filter(
        ({ clause }) => "targetRule" in clause && clause.targetRule === rule.clause.id,
      );
      look(rule, [model.reachesRules, ...suppressors.map(({ fires }) => not(fires))]);
    }
    for (const exception of model.exceptions) look(exception, []);
  });
  return { ...exactness(tried), ignored };
}
