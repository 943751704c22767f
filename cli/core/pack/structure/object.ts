import { listed, quote } from "../../diagnostic/text.ts";
import { isObject, type Json, type JsonObject } from "../../json/value.ts";
import { child, type Path, type Wording } from "../layer-faults.ts";
import { isAtLeast, type SpecVersion } from "../versions.ts";
import { type Synonyms, suggestWord } from "./scalars.ts";
import { type Shape, type Walk, wrongType } from "./shape.ts";

type Members = Readonly<Record<string, Shape>>;

export interface ObjectRules {
  readonly required?: Members;
  readonly optional?: Members;
  /** The version that brought a member, if not the first. */
  readonly since?: Readonly<Record<string, SpecVersion>>;
  readonly synonyms?: Synonyms;
  /** Why a member that people reach for does not exist. */
  readonly absent?: Readonly<Record<string, string>>;
  /** Requirements that tie members together. */
  readonly across?: readonly Shape<JsonObject>[];
}

const ABSENT_EVERYWHERE = new Map([
  ["$schema", "a pack cannot name a schema; map one to *.pack.json in your editor's settings"],
  ["$comment", "a pack has no comments; use a `description`"],
  ["comment", "a pack has no comments; use a `description`"],
]);

export function reportMissing(noun: string, name: string, path: Path, { faults }: Walk, hint?: string): void {
  faults.add("REQUIRED-MEMBER", child(path, name), () => ({ message: `${noun} needs ${quote(name)}`, hint }));
}

/** A closed object. `noun` is what messages call it, such as "a rule". */
export function object(noun: string, rules: ObjectRules): Shape {
  const { required = {}, optional = {}, across = [] } = rules;
  const requiredNames = Object.keys(required);
  const members = new Map(Object.entries({ ...required, ...optional }));
  const since = new Map(Object.entries(rules.since ?? {}));
  const exists = (name: string, version: SpecVersion): boolean => isAtLeast(version, since.get(name) ?? version);

  const hintFor = (name: string, value: JsonObject, version: SpecVersion): string => {
    if (since.has(name)) return `${quote(name)} needs "specVersion": "${since.get(name)}" or later`;
    const known = [...members.keys()].filter((member) => exists(member, version));
    const unused = known.filter((member) => !Object.hasOwn(value, member));
    return (
      new Map(Object.entries(rules.absent ?? {})).get(name) ??
      ABSENT_EVERYWHERE.get(name) ??
      suggestWord(name, unused, rules.synonyms) ??
      `${noun} may have ${listed(known.map(quote))}`
    );
  };
  const stray = (name: string, value: JsonObject, { version }: Walk): Wording => ({
    message: `${noun} has no member ${quote(name)}${since.has(name) ? ` in Core ${version}` : ""}`,
    hint: hintFor(name, value, version),
    part: "name",
  });

  const advise = (): string =>
    requiredNames.length > 0 ? `${noun} has ${listed(requiredNames.map(quote))}` : "write its members in braces";

  return {
    advise,
    check(value, path, walk) {
      if (!isObject(value)) return wrongType("an object", value, path, walk, advise());
      for (const name of requiredNames)
        if (!Object.hasOwn(value, name)) reportMissing(noun, name, path, walk, required[name]?.advise?.());
      for (const name of Object.keys(value)) {
        const shape = !since.has(name) || exists(name, walk.version) ? members.get(name) : undefined;
        if (shape) shape.check(value[name] as Json, child(path, name), walk);
        else walk.faults.add("UNKNOWN-MEMBER", child(path, name), () => stray(name, value, walk));
      }
      for (const rule of across) rule.check(value, path, walk);
    },
    schema(writer) {
      const present = [...members].filter(([name]) => exists(name, writer.version));
      const ties = across.map((rule) => rule.schema(writer)).filter((tie) => Object.keys(tie).length > 0);
      return {
        type: "object",
        ...(requiredNames.length > 0 && { required: requiredNames }),
        properties: Object.fromEntries(present.map(([name, shape]) => [name, shape.schema(writer)])),
        additionalProperties: false,
        ...(ties.length > 0 && { allOf: ties }),
      };
    },
  };
}

/** JSON Schema for "where the member `name` is one of `words`, `consequence` holds". */
export function whereMember(name: string, words: readonly string[], consequence: JsonObject): JsonObject {
  return implies({ required: [name], properties: { [name]: { enum: words } } }, consequence);
}

export function implies(premise: JsonObject, consequence: JsonObject, otherwise?: JsonObject): JsonObject {
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  return { if: premise, then: consequence, ...(otherwise && { else: otherwise }) };
}
