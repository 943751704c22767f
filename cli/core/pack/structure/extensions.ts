import { didYouMean } from "../../diagnostic/nearest.ts";
import { isObject, type JsonObject } from "../../json/value.ts";
import { child } from "../layer-faults.ts";
import { FACTS_EXTENSION } from "../pack.ts";
import { isAtLeast } from "../versions.ts";
import { ANNOTATIONS, annotations } from "./annotations.ts";
import { FACTS_SCHEMA } from "./facts-schema.ts";
import { type Grammar, matching, string } from "./scalars.ts";
import { type Dialect, named, type Shape, wrongType } from "./shape.ts";

const RESERVED = "org.judgmentpack.";

function hint(typed: string): string {
  if (typed === ANNOTATIONS) {
    return "from Core 0.5.0, annotations go on the pack, an outcome, a rule or a value set's entry; they are never required";
  }
  if (!typed.startsWith(RESERVED)) return 'use a reversed domain in lower case, such as "com.example.review"';
  return didYouMean(typed, [ANNOTATIONS]) ?? `names under \`${RESERVED}\` are reserved; use your own domain`;
}

const NAME: Grammar = {
  code: "EXTENSION-NAME",
  noun: "allowed as an extension name here",
  keywords: { pattern: "^(?!org\\.judgmentpack\\.)[a-z][a-z0-9]*(?:\\.[a-z][a-z0-9-]*)+$" },
  accepts: (text) =>
    /^[a-z][a-z0-9]*\.[a-z0-9.-]*$/.test(text) && !/\.(?![a-z])/.test(text) && !text.startsWith(RESERVED),
  hint,
};

export const extensionName = string(matching(NAME));
const key = matching(NAME, "name");

function extensionsWhere(annotated: (dialect: Dialect) => boolean, known: JsonObject = {}): Shape {
  return {
    check(value, path, walk) {
      if (!isObject(value)) return wrongType("an object", value, path, walk);
      for (const [name, item] of Object.entries(value)) {
        walk.names.extensions.add(name);
        if (name === ANNOTATIONS && annotated(walk)) annotations.check(item, child(path, name), walk);
        else key.check(name, child(path, name), walk);
      }
    },
    schema: (writer) => ({
      type: "object",
      propertyNames: annotated(writer) ? { anyOf: [{ const: ANNOTATIONS }, NAME.keywords] } : NAME.keywords,
      properties: { ...known, ...(annotated(writer) && { [ANNOTATIONS]: annotations.schema(writer) }) },
    }),
  };
}

export const extensions = named(
  "extensions",
  extensionsWhere(() => false),
);

const hasAnnotations = ({ version }: Dialect): boolean => isAtLeast(version, "0.5.0");

export const annotatedExtensions = named("extensionsWithAnnotations", extensionsWhere(hasAnnotations));

export const packExtensions = extensionsWhere(hasAnnotations, { [FACTS_EXTENSION]: FACTS_SCHEMA });
