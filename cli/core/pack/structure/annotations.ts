import { describeCharacter } from "../../json/fault.ts";
import { isArray, isObject } from "../../json/value.ts";
import { child, subject } from "../layer-faults.ts";
import { type Maximum, maximum } from "../profile.ts";
import { LOCAL_ID } from "./grammars.ts";
import { list } from "./list.ts";
import { matching, nonEmpty, string } from "./scalars.ts";
import { checkBound, named, type Shape, wrongType } from "./shape.ts";

export const ANNOTATIONS = "org.judgmentpack.annotations";

// Core §9.2: nothing invisible anywhere in a label, and no space at either end.
const INVISIBLE =
  "[\\u0000-\\u001f\\u007f-\\u009f\\u00ad\\u034f\\u061c\\u115f\\u1160\\u17b4\\u17b5\\u180b-\\u180f\\u200b-\\u200f" +
  "\\u2028-\\u202e\\u2060-\\u206f\\u3164\\ufe00-\\ufe0f\\ufeff\\uffa0\\ufff0-\\ufff8" +
  "\u{1bca0}-\u{1bca3}\u{1d173}-\u{1d17a}\u{e0000}-\u{e0fff}]";
const SPACE = "[ \\u00a0\\u1680\\u2000-\\u200a\\u202f\\u205f\\u3000]";
const BANNED = new RegExp(`${INVISIBLE}|^${SPACE}|${SPACE}$`, "u");

const visible: Shape<string> = {
  check(value, path, { faults }) {
    const at = value.search(BANNED);
    if (at < 0) return;
    faults.add("NOT", path, () => ({
      message: `${subject(path)} holds ${describeCharacter(value, at)}, where a reader would not see it`,
      hint: "a label has no invisible characters, and no space at either end",
    }));
  },
  schema: () => ({ not: { pattern: BANNED.source } }),
};

function noLongerThan(most: Maximum, part?: "name"): Shape<string> {
  const bound = { code: "MAX-LENGTH", maximum: most, unit: "characters" };
  return {
    check: (value, path, walk) => checkBound([...value].length, bound, path, walk, part),
    schema: ({ profile }) => ({ maxLength: maximum(most, profile) }),
  };
}

const key = string(matching(LOCAL_ID, "name"), noLongerThan("annotationKeyLength", "name"));
const label = named("label", string(nonEmpty, noLongerThan("annotationStringLength"), visible));
const labels = list(label, { least: 1, most: "annotationStrings", unique: true });

export const annotations = named("annotations", {
  check(value, path, walk) {
    if (!isObject(value)) return wrongType("an object", value, path, walk);
    const entries = Object.entries(value);
    if (entries.length === 0) {
      walk.faults.add("MIN-PROPERTIES", path, () => ({
        message: `${subject(path)} must not be empty`,
        hint: "add a label, or delete the member",
      }));
    }
    checkBound(entries.length, { code: "MAX-PROPERTIES", maximum: "annotationKeys", unit: "keys" }, path, walk);
    for (const [name, item] of entries) {
      const at = child(path, name);
      key.check(name, at, walk);
      if (typeof item === "string") label.check(item, at, walk);
      else if (isArray(item)) labels.check(item, at, walk);
      else wrongType("a string or an array of strings", item, at, walk);
    }
  },
  schema: (writer) => ({
    type: "object",
    minProperties: 1,
    maxProperties: maximum("annotationKeys", writer.profile),
    propertyNames: key.schema(writer),
    additionalProperties: { anyOf: [label.schema(writer), labels.schema(writer)] },
  }),
});
