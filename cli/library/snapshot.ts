import { EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { abbreviate, count, describeSize, quote, sanitize } from "../core/diagnostic/text.ts";
import { classify } from "../core/evaluate/errors.ts";
import type { Branch } from "../core/evaluate/slots.ts";
import { INPUTS_BYTES } from "../core/graph/inputs.ts";
import { ExactNumber } from "../core/json/exact-number.ts";
import { JSON_LIMITS } from "../core/json/limits.ts";
import { pointerTo } from "../core/json/pointer.ts";
import { type Json, setMember } from "../core/json/value.ts";
import { describeForeign, type Flaw, isPlainObject, isScalar } from "./foreign.ts";

/** Copies a caller's value as JSON. Each property is read once, so a getter cannot change its answer afterwards. */
class Copier {
  /** Where the copy has got to, which is where it failed if it throws. */
  readonly tokens: string[] = [];
  flaw: Flaw | undefined;
  private readonly open = new Set<unknown>();
  private nodes = 0;
  private characters = 0;

  /** With a branch, only what the pack reads under it. */
  copy(value: unknown, branch: Branch | undefined): Json | undefined {
    if (++this.nodes > JSON_LIMITS.nodes)
      this.stop({ is: `is past the limit of ${count(JSON_LIMITS.nodes, "value")}` });
    if (typeof value === "string") this.spend(value.length);
    if (value === undefined || isScalar(value)) return value;
    if (value instanceof ExactNumber) {
      this.spend(value.text.length);
      return value;
    }
    if (!Array.isArray(value) && !isPlainObject(value)) this.stop(describeForeign(value));
    return branch && !branch.slot ? this.copyParts(value, branch) : this.copyWhole(value);
  }

  private copyParts(container: object, { branches }: Branch): Json {
    const isList = Array.isArray(container);
    const copy = (isList ? [] : {}) as Record<string, Json>;
    for (const branch of branches) {
      if (Object.hasOwn(container, branch.name) && (!isList || branch.index >= 0))
        this.copyMember(container, copy, branch.name, branch);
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

  private copyMember(from: object, to: Record<string, Json>, name: string, branch?: Branch): void {
    this.spend(name.length);
    this.tokens.push(name);
    const part = this.copy((from as Record<string, unknown>)[name], branch);
    if (part !== undefined) setMember(to, name, part);
    else if (Array.isArray(to) && !branch) this.stop({ is: "is undefined inside an array", hint: "write null" });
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
export function snapshot(role: string, value: unknown, read?: Branch): Result<Json | undefined> {
  const copier = new Copier();
  try {
    return ok(copier.copy(value, read));
  } catch (error) {
    const { is, hint } = copier.flaw ?? thrown(error);
    const place = copier.tokens.length > 0 ? `${quote(pointerTo(copier.tokens))} in the ${role}` : `the ${role} value`;
    return malformed("JSON", `${place} ${is}`, hint);
  }
}
