import type { InputRecord, InputTree } from "../../formula/extension.ts";
import { Budget as WorkLimit } from "../../formula/limits.ts";
import { spellName } from "../../formula/table-words.ts";
import { type Scalar, toJson, Unknown, unknownIn } from "../../formula/value.ts";
import { pointerTo, tokensOf } from "../../json/pointer.ts";
import type { Json } from "../../json/value.ts";
import { Budget, Unproven } from "../logic/budget.ts";
import { NEVER } from "../logic/logic.ts";
import { GRADE } from "../values/samples.ts";
import { Scale } from "../values/scale.ts";
import { domainOf } from "./free.ts";
import type { Reading } from "./reading.ts";
import type { Symbolic, Symbolics } from "./symbolic.ts";
import type { Variable } from "./variable.ts";

/** A believable value with every part given. A list has one item. */
export function exampleOf(tree: InputTree): Json {
  if (tree.kind === "list") return [exampleOf(tree.item)];
  if (tree.kind === "record")
    return Object.fromEntries(Array.from(tree.members, ([name, own]) => [name, exampleOf(own)]));
  // Texts of different lists are more often unrelated than equal.
  if (tree.input.type === "text" && tree.input.domain.kind === "any") return tree.input.steps.filter(Boolean).join("-");
  const { classes } = new Scale(tree.input.type, [], [tree.input.domain], new Budget());
  const [best] = classes.toSorted((a, b) => a.grade - b.grade);
  return best ? toJson(best.sample) : null;
}

/** The names and types, which two packs must agree on for a list to be the same value in both. */
function shapeOf(tree: InputTree): Json {
  if (tree.kind === "input") return tree.input.type;
  if (tree.kind === "list") return [shapeOf(tree.item)];
  return Object.fromEntries(
    [...tree.members.keys()].sort().map((name) => [name, shapeOf(tree.members.get(name) as InputTree)]),
  );
}

/** The declared inputs of one pack, as symbolic values. Packs that declare the same pointer share its variable. */
export class Inputs {
  private readonly symbolics: Symbolics;
  private readonly root: InputRecord;
  private readonly values = new Map<string, Symbolic>();

  constructor(symbolics: Symbolics, root: InputRecord) {
    this.symbolics = symbolics;
    this.root = root;
    this.declare(root, "");
  }

  /** Undefined if nothing is declared there. The pointer may not lead into a list. */
  at(pointer: string): Symbolic | undefined {
    const known = this.values.get(pointer);
    if (known) return known;
    const tree = tokensOf(pointer).reduce(
      (outer: InputTree | undefined, name) => (outer?.kind === "record" ? outer.members.get(name) : undefined),
      this.root,
    );
    if (tree?.kind !== "record") return undefined;
    const record = this.record(tree, pointer);
    this.values.set(pointer, record);
    return record;
  }

  /** A record needs a variable only if a formula asks for it whole. */
  private declare(tree: InputTree, pointer: string): void {
    if (tree.kind === "record") {
      for (const [name, own] of tree.members) this.declare(own, pointer + pointerTo([name]));
    } else this.values.set(pointer, tree.kind === "list" ? this.list(tree, pointer) : this.scalar(tree, pointer));
  }

  private scalar({ input }: InputTree & { kind: "input" }, pointer: string): Symbolic {
    const { symbolics } = this;
    const key = `input ${pointer}`;
    const variable = symbolics.variable(key, () => ({
      label: nameOf(pointer),
      type: input.type,
      meaning: { kind: "input", pointer },
      read: (reading) => reading.input(this.root, pointer),
    }));
    if (variable.type !== input.type || variable.meaning.kind !== "input") throw differentTypes(pointer);
    variable.domains.push(input.domain);
    return symbolics.either(variable.isGiven, symbolics.ofVariable(key, variable), this.absent(pointer));
  }

  private list(tree: InputTree, pointer: string): Symbolic {
    const { symbolics } = this;
    const read = (reading: Reading) => reading.input(this.root, pointer);
    const key = `list ${pointer}`;
    const examples = new Map<Scalar, Json>([
      ["complete", exampleOf(tree)],
      ["incomplete", [null]],
    ]);
    const variable = this.container(tree, pointer, examples);
    const hasGap = variable.compared("=", "incomplete");
    const opaque = { label: variable.label, read, sources: variable.sources, hasGap, hasUnknown: NEVER };
    const list = symbolics.just(symbolics.term(key, () => ({ kind: "opaque", opaque })));
    return symbolics.either(variable.isGiven, list, this.absent(pointer));
  }

  /** It is given if any member is, and else if the facts have it empty. */
  private record(tree: InputRecord, pointer: string): Symbolic {
    const { symbolics } = this;
    const { members } = tree;
    const values = new Map(
      Array.from(members.keys(), (name) => [name, this.at(pointer + pointerTo([name])) as Symbolic]),
    );
    const variable = this.container(tree, pointer, new Map([["given", {}]]));
    const isGiven = symbolics.logic.any([
      variable.isGiven,
      ...Array.from(values.values(), (own) => symbolics.isKnown(own)),
    ]);
    return symbolics.either(isGiven, symbolics.record(values), this.absent(pointer));
  }

  private container(tree: InputTree, pointer: string, examples: ReadonlyMap<Scalar, Json>): Variable {
    const shape = tree.kind === "list" ? JSON.stringify(shapeOf(tree)) : "record";
    const variable = this.symbolics.variable(`input ${pointer}`, () => ({
      label: nameOf(pointer),
      type: "text",
      meaning: { kind: "container", pointer, shape, examples },
      domains: [domainOf("=", [...examples.keys()])],
      grades: new Map([["incomplete", GRADE.missing]]),
      read: (reading) => {
        const value = reading.input(this.root, pointer);
        if (value instanceof Unknown || !Array.isArray(value)) return value instanceof Unknown ? value : "given";
        return unknownIn(value, new WorkLimit(Number.POSITIVE_INFINITY)) ? "incomplete" : "complete";
      },
    }));
    if (variable.meaning.kind !== "container" || variable.meaning.shape !== shape) throw differentTypes(pointer);
    return variable;
  }

  private absent(pointer: string): Symbolic {
    return this.symbolics.of(Unknown.absent(pointer));
  }
}

/** An input's name as a formula writes it. */
function nameOf(pointer: string): string {
  return tokensOf(pointer).map(spellName).join(".");
}

function differentTypes(pointer: string): Unproven {
  return new Unproven(`the packs declare the input ${nameOf(pointer)} with different types`);
}
