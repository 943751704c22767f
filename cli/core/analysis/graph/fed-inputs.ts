// What edges bring to a pack that declares its inputs. A fed input is no dimension of the space: it is the symbolic value
// of the feeding node, so `payout.amount` downstream is the very value that the formula `amount` has upstream.

import { quote } from "../../diagnostic/text.ts";
import type { Input, InputRecord, InputTree } from "../../formula/extension.ts";
import { SCALAR_READERS } from "../../formula/prepare.ts";
import { ANY, type Type } from "../../formula/type.ts";
import { toJson, Unknown } from "../../formula/value.ts";
import { isAncestor, pointerTo, tokensOf } from "../../json/pointer.ts";
import { Formulas, type Shared } from "../formulas/encode.ts";
import { scalarType } from "../formulas/free.ts";
import { Inputs } from "../formulas/inputs.ts";
import type { Symbolic, Symbolics, Term } from "../formulas/symbolic.ts";
import { Unproven } from "../logic/budget.ts";
import { ALWAYS, type Claim, NEVER, not } from "../logic/logic.ts";
import { admitter, type ScalarType } from "../values/scale.ts";

/** What an edge writes at one pointer of a node's facts. Where it writes nothing, the value is a gap. */
export interface Feed {
  readonly pointer: string;
  /** Where the graph says so. */
  readonly source: string;
  readonly value: Symbolic;
  readonly type: Type;
  /** If it brings outputs: each of them, by its pointer inside the value. */
  readonly outputs?: ReadonlyMap<string, Symbolic>;
}

export function isAtOrAbove(outer: string, inner: string): boolean {
  return outer === inner || isAncestor(outer, inner);
}

function treeAt(root: InputTree, pointer: string): InputTree | undefined {
  return tokensOf(pointer).reduce(
    (outer: InputTree | undefined, name) => (outer?.kind === "record" ? outer.members.get(name) : undefined),
    root,
  );
}

/** The inputs that are left for the caller. */
export function withoutFed(tree: InputRecord, fed: readonly string[], pointer = ""): InputRecord {
  const members = new Map<string, InputTree>();
  for (const [name, own] of tree.members) {
    const at = pointer + pointerTo([name]);
    if (fed.some((each) => isAtOrAbove(each, at))) continue;
    if (own.kind !== "record" && fed.some((each) => isAncestor(at, each))) {
      throw new Unproven(`an edge writes inside ${quote(at)}, which is declared as one input`);
    }
    members.set(name, own.kind === "record" ? withoutFed(own, fed, at) : own);
  }
  return { kind: "record", members };
}

function isReadAsItIs(given: ScalarType | undefined, { type }: Input): boolean {
  return given === type || (given === "integer" && type === "decimal");
}

/** Whether every value of the type is taken, with nothing left out of it. */
function takesAll(tree: InputTree, type: Type): boolean {
  if (tree.kind === "input") return tree.input.domain.kind === "any" && isReadAsItIs(scalarType(type), tree.input);
  if (tree.kind === "list") return type.kind === "list" && takesAll(tree.item, type.item);
  if (type.kind !== "record" || type.members.size !== tree.members.size) return false;
  return [...tree.members].every(([name, own]) => takesAll(own, type.members.get(name) ?? ANY));
}

/** A value as a pack reads it, and where the pack refuses it. */
interface Taken {
  readonly value: Symbolic;
  readonly isRefused: Claim;
}

export class FedInputs {
  /** By the feed's `source`. */
  readonly refusals = new Map<string, Claim>();
  private readonly symbolics: Symbolics;
  private readonly tree: InputRecord;
  private readonly scope: string;
  private readonly own: Inputs;
  private readonly fed = new Map<string, Symbolic>();
  private readonly domains: Formulas;

  /** `callers` declares the caller's part of `extension.tree`, at the pointer `scope`. */
  constructor(
    shared: Shared,
    extension: Formulas["extension"],
    callers: InputRecord,
    scope: string,
    feeds: readonly Feed[],
  ) {
    this.symbolics = shared.symbolics;
    this.tree = extension.tree;
    this.scope = scope;
    this.own = new Inputs(shared.symbolics, callers);
    this.domains = new Formulas(shared, { ...extension, formulas: [] }, this.own);
    for (const { pointer, source, value, type } of feeds) {
      const tree = treeAt(this.tree, pointer);
      if (!tree) continue;
      const taken = this.take(tree, pointer, value, type);
      this.fed.set(pointer, taken.value);
      this.refusals.set(source, taken.isRefused);
    }
  }

  at(pointer: string): Symbolic | undefined {
    const { symbolics } = this;
    const tree = treeAt(this.tree, pointer);
    if (!tree) return undefined;
    const feeds = [...this.fed];
    const above = feeds.find(([each]) => isAtOrAbove(each, pointer));
    if (above)
      return tokensOf(pointer.slice(above[0].length)).reduce((whole, name) => this.member(whole, name), above[1]);
    const own = this.own.at(this.scope + pointer) ?? this.absent(pointer);
    if (tree.kind !== "record") return own;
    const members = new Map(
      Array.from(tree.members.keys(), (name) => [name, this.at(pointer + pointerTo([name])) as Symbolic]),
    );
    const isGiven = symbolics.logic.any([own, ...members.values()].map((part) => symbolics.isKnown(part)));
    return symbolics.either(isGiven, symbolics.record(members), this.absent(pointer));
  }

  private member(whole: Symbolic, name: string): Symbolic {
    const { symbolics } = this;
    return symbolics.map(whole, (term) =>
      term.kind === "record"
        ? (term.members.get(name) as Symbolic)
        : symbolics.of((term as Term & { kind: "gap" }).value.member(name)),
    );
  }

  private take(tree: InputTree, pointer: string, given: Symbolic, type: Type): Taken {
    const { symbolics } = this;
    const taken = new Map(given.cases.map(({ term }) => [term, this.takeTerm(tree, pointer, term, type)]));
    return {
      value: symbolics.map(given, (term) => (taken.get(term) as Taken).value),
      isRefused: symbolics.where(given, (term) => (taken.get(term) as Taken).isRefused),
    };
  }

  private takeTerm(tree: InputTree, pointer: string, term: Term, type: Type): Taken {
    const { symbolics } = this;
    const { logic } = symbolics;
    const refused = { value: this.absent(pointer), isRefused: ALWAYS };
    switch (term.kind) {
      case "gap":
        return { value: this.absent(pointer), isRefused: NEVER };
      case "constant": {
        const value = tree.kind === "input" ? SCALAR_READERS[tree.input.type](toJson(term.value)) : undefined;
        if (tree.kind !== "input" || value === undefined || !admitter([tree.input.domain])(value)) return refused;
        return { value: symbolics.of(value), isRefused: NEVER };
      }
      case "variable": {
        if (tree.kind !== "input") return refused;
        if (!isReadAsItIs(term.variable.type, tree.input)) throw converted(pointer);
        const value = symbolics.just(term);
        const { domain } = tree.input;
        if (domain.kind === "any") return { value, isRefused: NEVER };
        const { isTrue } = this.domains.passes(value, domain.tests, []);
        return { value, isRefused: domain.negated ? isTrue : not(isTrue) };
      }
      case "opaque":
        if (tree.kind !== "list" || !takesAll(tree, type)) throw converted(pointer);
        return { value: symbolics.just(term), isRefused: NEVER };
      case "list": {
        if (tree.kind !== "list") throw converted(pointer);
        const itemType = type.kind === "list" ? type.item : ANY;
        const items = term.items.map(({ when, value }) => ({
          when,
          ...this.take(tree.item, pointer, value, itemType),
        }));
        const isRefused = logic.any(items.map((item) => logic.all([item.when, item.isRefused])));
        return { value: symbolics.list(items), isRefused };
      }
      case "record": {
        if (tree.kind !== "record") return refused;
        const members = Array.from(tree.members, ([name, own]) => {
          const given = term.members.get(name) ?? symbolics.of(Unknown.NULL);
          const memberType = (type.kind === "record" && type.members.get(name)) || ANY;
          return { name, ...this.take(own, pointer + pointerTo([name]), given, memberType) };
        });
        const value = symbolics.record(new Map(members.map((each) => [each.name, each.value])));
        return { value, isRefused: logic.any(members.map(({ isRefused }) => isRefused)) };
      }
    }
  }

  private absent(pointer: string): Symbolic {
    return this.symbolics.of(Unknown.absent(this.scope + pointer));
  }
}

function converted(pointer: string): Unproven {
  return new Unproven(
    `an edge brings a computed value to ${quote(pointer)}, which is declared to be of another type or range`,
  );
}
