// The comparisons of a node whose pack declares no inputs. One reads the caller's facts, or what an edge brings, or an
// object that holds some of each.

import { quote } from "../../diagnostic/text.ts";
import { compile, type Evaluator } from "../../evaluate/evaluator.ts";
import { SCALAR_READERS } from "../../formula/prepare.ts";
import { toJson, Unknown } from "../../formula/value.ts";
import { withoutNulls } from "../../graph/feed.ts";
import { isAncestor, select, tokensOf } from "../../json/pointer.ts";
import { isObject, type Json, member } from "../../json/value.ts";
import { type Comparison, isOrdered, operandsOf, type Pack } from "../../pack/pack.ts";
import { constantOf } from "../formulas/free.ts";
import { OPERATORS } from "../formulas/prepared.ts";
import type { Symbolic, Symbolics, Term } from "../formulas/symbolic.ts";
import { Unproven } from "../logic/budget.ts";
import { ALWAYS, NEVER, not } from "../logic/logic.ts";
import { negated, type Truths } from "../logic/truths.ts";
import { type Feed, isAtOrAbove } from "./fed-inputs.ts";

const UNKNOWN: Truths = { isTrue: NEVER, isFalse: NEVER };
const COMPILING_STEPS = 500;

type Way = readonly string[];

/** A graph takes facts only if they have objects, or nothing, on the way to a fed pointer, and nothing at its end. */
function leavesRoom(value: Json | undefined, [name, ...rest]: Way): boolean {
  return value === undefined || (name !== undefined && isObject(value) && leavesRoom(member(value, name), rest));
}

/** What a caller can give so that it is this value once edges have written at the ends of these ways. */
function beforeFeeding(value: Json, ways: readonly Way[]): (Json | undefined)[] {
  if (ways.length === 0) return [value];
  if (ways.some(({ length }) => length === 0)) return [undefined];
  if (!isObject(value)) return [];
  let objects: Json[] = [{}];
  for (const [name, inner] of Object.entries(value)) {
    const onward = ways.filter(([first]) => first === name).map((way) => way.slice(1));
    const parts = beforeFeeding(inner, onward);
    objects = objects.flatMap((rest) =>
      parts.map((part) => (part === undefined ? rest : { ...(rest as object), [name]: part })),
    );
  }
  return objects.some((object) => Object.keys(object as object).length === 0) ? [...objects, undefined] : objects;
}

/** Where a node's comparisons look in the space. */
export class FactScope {
  /** The pointer of the node's facts in the space. */
  private readonly scope: string;
  /** The pointers that this version of the graph feeds, and those that any version does, which no caller may supply. */
  private readonly fed: readonly string[];
  private readonly barred: readonly string[];

  constructor(scope: string, fed: readonly string[], barred: readonly string[]) {
    this.scope = scope;
    this.fed = fed;
    this.barred = barred;
  }

  /** The comparisons of the caller's facts from which the truth of this one follows. */
  callersPart(comparison: Comparison): Comparison[] {
    const { path } = comparison;
    if (this.barred.some((pointer) => isAtOrAbove(pointer, path))) return [];
    if (!this.holdsAFeed(path)) return [{ ...comparison, path: this.scope + path }];
    if (isOrdered(comparison)) return [];
    const values = operandsOf(comparison).flatMap((operand) => this.callersValues(path, operand));
    return [{}, ...values.filter((value) => value !== undefined)].map((value) => this.equals(path, value));
  }

  holdsAFeed(path: string): boolean {
    return this.barred.some((pointer) => isAncestor(path, pointer));
  }

  callersValues(path: string, operand: Json): (Json | undefined)[] {
    const below = (pointers: readonly string[]): string[] =>
      pointers.filter((pointer) => isAncestor(path, pointer)).map((pointer) => pointer.slice(path.length));
    const written = below(this.fed).filter((pointer) => select(operand, pointer) !== undefined);
    return beforeFeeding(operand, written.map(tokensOf)).filter((value) =>
      below(this.barred).every((pointer) => leavesRoom(value, tokensOf(pointer))),
    );
  }

  equals(path: string, value: Json): Comparison {
    return { op: "fact", path: this.scope + path, operator: "equals", value };
  }
}

export class FedFacts {
  private readonly symbolics: Symbolics;
  private readonly pack: Pack;
  private readonly scope: FactScope;
  private readonly feeds: readonly Feed[];
  private readonly callers: (comparison: Comparison) => Truths;

  /** `callers` answers the comparisons that `scope` makes. */
  constructor(
    symbolics: Symbolics,
    pack: Pack,
    scope: FactScope,
    feeds: readonly Feed[],
    callers: FedFacts["callers"],
  ) {
    this.symbolics = symbolics;
    this.pack = pack;
    this.scope = scope;
    this.feeds = feeds;
    this.callers = callers;
  }

  of(comparison: Comparison): Truths {
    const { path } = comparison;
    const feed = this.feeds.find(({ pointer }) => isAtOrAbove(pointer, path));
    if (feed) return this.onValue({ ...comparison, path: path.slice(feed.pointer.length) }, feed.value);
    const [own] = this.scope.callersPart(comparison);
    if (!own && !isOrdered(comparison) && this.feeds.some(({ pointer }) => isAncestor(path, pointer))) {
      throw new Unproven(`a rule compares ${quote(path)}, which the two graphs feed in different ways`);
    }
    if (!own) return UNKNOWN;
    return this.scope.holdsAFeed(path) ? this.onMixedObject(comparison) : this.callers(own);
  }

  private onMixedObject(comparison: Comparison): Truths {
    const { symbolics, scope } = this;
    const { logic } = symbolics;
    const { path } = comparison;
    const feeds = this.feeds.filter(({ pointer }) => isAncestor(path, pointer));
    const empty = this.callers(scope.equals(path, {}));
    const isMissing = logic.all([not(empty.isTrue), not(empty.isFalse)]);
    const equals = (operand: Json) => {
      const arrivals = feeds.map(({ pointer, value }) => {
        const expected = select(operand, pointer.slice(path.length));
        if (expected === undefined) return not(symbolics.isKnown(value));
        return this.onValue({ op: "fact", path: "", operator: "equals", value: expected }, value).isTrue;
      });
      const own = scope
        .callersValues(path, operand)
        .map((value) => (value === undefined ? isMissing : this.callers(scope.equals(path, value)).isTrue));
      return logic.all([...arrivals, logic.any(own)]);
    };
    const isTrue = logic.any(operandsOf(comparison).map(equals));
    const isKnown = logic.any([not(isMissing), ...feeds.map(({ value }) => symbolics.isKnown(value))]);
    const equal = { isTrue, isFalse: logic.all([isKnown, not(isTrue)]) };
    return comparison.operator === "not-equals" ? negated(equal) : equal;
  }

  /** The comparison's path leads into the value. */
  private onValue(comparison: Comparison, value: Symbolic): Truths {
    const { symbolics } = this;
    let evaluator: Evaluator | undefined;
    const onTerm = (term: Term): Truths => {
      if (term.kind === "gap") return UNKNOWN;
      const constant = constantOf(symbolics.just(term));
      if (constant === undefined) return this.onVarying(comparison, term);
      evaluator ??= this.evaluatorOf(comparison);
      const answer = evaluator.decide(withoutNulls(toJson(constant)));
      if (!answer.ok) throw new Unproven(`the evaluator refused what an edge brings: ${answer.refusal.message}`);
      const { kind, reasons } = answer.value.disposition;
      return {
        isTrue: reasons.includes("no-match") ? ALWAYS : NEVER,
        isFalse: kind === "not-applicable" ? ALWAYS : NEVER,
      };
    };
    return symbolics.truths(symbolics.map(value, (term) => symbolics.ofTruths(onTerm(term))));
  }

  /** A pack without rules that applies where the comparison is true, so that the evaluator itself judges constants. */
  private evaluatorOf(applicability: Comparison): Evaluator {
    this.symbolics.logic.budget.spend(COMPILING_STEPS);
    const { fallbackOutcome: _, ...pack } = this.pack;
    return compile({
      ...pack,
      applicability,
      rules: [],
      exceptions: [],
      evidenceRequirements: [],
      requiredExtensions: [],
    });
  }

  private onVarying(comparison: Comparison, term: Term): Truths {
    const { symbolics } = this;
    const [name] = tokensOf(comparison.path);
    if (term.kind === "record" && name !== undefined) {
      const path = comparison.path.replace(/^\/[^/]*/, "");
      return this.onValue({ ...comparison, path }, term.members.get(name) ?? symbolics.of(Unknown.NULL));
    }
    if (term.kind === "variable" && name !== undefined) return UNKNOWN;
    const type = term.kind === "variable" ? term.variable.type : undefined;
    const isNumber = type === "integer" || type === "decimal";
    if (isOrdered(comparison)) {
      if (type === "date" || type === "date-time" || (type === undefined && name === undefined)) return UNKNOWN;
      const limit = isNumber ? SCALAR_READERS.decimal(comparison.value) : undefined;
      if (limit !== undefined)
        return symbolics.compare(OPERATORS[comparison.operator], symbolics.just(term), symbolics.of(limit));
    } else if (type !== undefined && type !== "duration") {
      // Every such value crosses an edge as text, in one spelling.
      const values = operandsOf(comparison).flatMap((operand) => {
        const value = SCALAR_READERS[type](operand);
        return value !== undefined && toJson(value) === operand ? value : [];
      });
      const equal = symbolics.among(symbolics.just(term), values);
      return comparison.operator === "not-equals" ? negated(equal) : equal;
    }
    throw new Unproven("a pack without declared inputs compares a computed list or record, or orders a computed text");
  }
}
