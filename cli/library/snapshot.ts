import { EXIT, ok, type Result, refuse } from "../diagnostic/result.ts";
import { abbreviate, count, quote, sanitize } from "../diagnostic/text.ts";
import { classify } from "../evaluate/errors.ts";
import type { Branch } from "../evaluate/slots.ts";
import { JSON_LIMITS } from "../json/limits.ts";
import { pointerTo } from "../json/pointer.ts";
import { type Json, setMember } from "../json/value.ts";
import { describeForeign, type Flaw, isPlainObject, isScalar } from "./foreign.ts";
import { Sealed } from "./parsed-facts.ts";

/** Copies a caller's value as JSON. Each property is read once, so a getter cannot change its answer afterwards. */
class Copier {
  /** Where the copy has got to, which is where it failed if it throws. */
  readonly tokens: string[] = [];
  flaw: Flaw | undefined;
  private readonly open = new Set<unknown>();
  private nodes = 0;

  /** With a branch, only what the pack reads under it. */
  copy(value: unknown, branch: Branch | undefined): Json | undefined {
    if (++this.nodes > JSON_LIMITS.nodes)
      this.stop({ is: `is past the limit of ${count(JSON_LIMITS.nodes, "value")}` });
    if (value === undefined || isScalar(value)) return value;
    if (!Array.isArray(value) && !isPlainObject(value)) {
      const sealed = Sealed.open(value);
      return sealed === undefined ? this.stop(describeForeign(value)) : sealed;
    }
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
    this.tokens.push(name);
    const part = this.copy((from as Record<string, unknown>)[name], branch);
    if (part !== undefined) setMember(to, name, part);
    else if (Array.isArray(to) && !branch) this.stop({ is: "is undefined inside an array", hint: "write null" });
    this.tokens.pop();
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

/** A caller's value as JSON, or a `malformed-input` refusal that points at what JSON cannot hold. */
export function snapshot(role: string, value: unknown, read?: Branch): Result<Json | undefined> {
  const copier = new Copier();
  try {
    return ok(copier.copy(value, read));
  } catch (error) {
    const { is, hint } = copier.flaw ?? thrown(error);
    const place = copier.tokens.length > 0 ? `${quote(pointerTo(copier.tokens))} in the ${role}` : `the ${role} value`;
    const failure = refuse("EVALUATION-INPUT-JSON", EXIT.malformed, `${place} ${is}`, { hint });
    return classify(failure, "malformed-input", undefined);
  }
}
