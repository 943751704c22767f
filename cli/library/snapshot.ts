import { EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { abbreviate, count, describeSize, quote, sanitize } from "../core/diagnostic/text.ts";
import { classify } from "../core/evaluate/errors.ts";
import type { Evaluator } from "../core/evaluate/evaluator.ts";
import type { Branch } from "../core/evaluate/slots.ts";
import type { InputTree } from "../core/formula/extension.ts";
import { INPUTS_BYTES } from "../core/graph/inputs.ts";
import { ExactNumber } from "../core/json/exact-number.ts";
import { JSON_LIMITS } from "../core/json/limits.ts";
import { arrayIndex, pointerTo } from "../core/json/pointer.ts";
import { type Json, setMember } from "../core/json/value.ts";
import { describeForeign, type Flaw, isPlainObject, isScalar } from "./foreign.ts";

/** The parts of a value that a pack reads: all of it, some of its members, or the same parts of each item. */
export type Reading = "whole" | ReadonlyMap<string, Reading> | { readonly each: Reading };

function readingOfBranch({ slot, branches }: Branch): Reading {
  return slot ? "whole" : new Map(branches.map((branch) => [branch.name, readingOfBranch(branch)]));
}

function readingOfTree(tree: InputTree): Reading {
  if (tree.kind === "input") return "whole";
  if (tree.kind === "list") return { each: readingOfTree(tree.item) };
  return new Map(Array.from(tree.members, ([name, member]) => [name, readingOfTree(member)]));
}

export function readingOf({ pack, parts }: Evaluator): Reading {
  if (pack.facts) return readingOfTree(pack.facts.tree);
  return parts ? readingOfBranch(parts.slots.root) : "whole";
}

/** Copies a caller's value as JSON. Each property is read once, so a getter cannot change its answer afterwards. */
class Copier {
  /** Where the copy has got to, which is where it failed if it throws. */
  readonly tokens: string[] = [];
  flaw: Flaw | undefined;
  private readonly open = new Set<unknown>();
  private nodes = 0;
  private characters = 0;

  copy(value: unknown, read: Reading): Json | undefined {
    if (++this.nodes > JSON_LIMITS.nodes)
      this.stop({ is: `is past the limit of ${count(JSON_LIMITS.nodes, "value")}` });
    if (typeof value === "string") this.spend(value.length);
    if (value === undefined || isScalar(value)) return value;
    if (value instanceof ExactNumber) {
      this.spend(value.text.length);
      return value;
    }
    if (!Array.isArray(value) && !isPlainObject(value)) this.stop(describeForeign(value));
    if (read === "whole") return this.copyWhole(value);
    if (!("each" in read)) return this.copyParts(value, read);
    return Array.isArray(value) ? this.copyItems(value, read.each) : {};
  }

  private copyItems(items: readonly unknown[], read: Reading): Json {
    const copy: Json[] = [];
    for (let index = 0; index < items.length; index++) {
      this.tokens.push(String(index));
      copy.push(this.copy(items[index], read) ?? null);
      this.tokens.pop();
    }
    return copy;
  }

  private copyParts(container: object, members: ReadonlyMap<string, Reading>): Json {
    const isList = Array.isArray(container);
    const copy = (isList ? [] : {}) as Record<string, Json>;
    for (const [name, read] of members) {
      if (Object.hasOwn(container, name) && (!isList || arrayIndex(name) >= 0))
        this.copyMember(container, copy, name, read);
    }
    return copy;
  }

  private copyWhole(container: object): Json {
    if (this.open.has(container)) this.stop({ is: "contains itself" });
    if (this.open.add(container).size > JSON_LIMITS.depth)
      this.stop({ is: `is nested more than ${JSON_LIMITS.depth} deep` });
    const copy = (Array.isArray(container) ? [] : {}) as Record<string, Json>;
    if (!Array.isArray(container)) for (const name of Object.keys(container)) this.copyMember(container, copy, name);
    else for (let index = 0; index < container.length; index++) this.copyMember(container, copy, String(index));
    this.open.delete(container);
    return copy;
  }

  private copyMember(from: object, to: Record<string, Json>, name: string, read?: Reading): void {
    this.spend(name.length);
    this.tokens.push(name);
    const part = this.copy((from as Record<string, unknown>)[name], read ?? "whole");
    if (part !== undefined) setMember(to, name, part);
    else if (Array.isArray(to) && !read) this.stop({ is: "is undefined inside an array", hint: "write null" });
    this.tokens.pop();
  }

  private spend(characters: number): void {
    this.characters += characters;
    if (this.characters > INPUTS_BYTES) this.stop({ is: `is past the limit of ${describeSize(INPUTS_BYTES)} of text` });
  }

  private stop(flaw: Flaw): never {
    this.flaw = flaw;
    throw flaw;
  }
}

function thrown(error: unknown): Flaw {
  try {
    return { is: `threw when it was read: ${sanitize(abbreviate(String(error), 200))}` };
  } catch {
    return { is: "threw when it was read" };
  }
}

export function malformed(code: "JSON" | "MISSING", message: string, hint: string | undefined): Failure {
  return classify(refuse(`EVALUATION-INPUT-${code}`, EXIT.malformed, message, { hint }), "malformed-input", undefined);
}

/** To Core a string is a facts document in which every fact is missing. It is far likelier to be JSON text. */
export function refuseText(facts: string): Failure {
  return malformed("JSON", `${facts} are a string`, "read JSON text with `parseFacts`");
}

/** A caller's value as JSON, or a `malformed-input` refusal that points at what JSON cannot hold. */
export function snapshot(role: string, value: unknown, read: Reading = "whole"): Result<Json | undefined> {
  const copier = new Copier();
  try {
    return ok(copier.copy(value, read));
  } catch (error) {
    const { is, hint } = copier.flaw ?? thrown(error);
    const place = copier.tokens.length > 0 ? `${quote(pointerTo(copier.tokens))} in the ${role}` : `the ${role} value`;
    return malformed("JSON", `${place} ${is}`, hint);
  }
}
