import { expect, test } from "bun:test";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { packSchema } from "./json-schema.ts";
import { MAXIMA } from "./testing/maxima.ts";
import { edited, pointersIn, samplePack, validated } from "./testing/sample.ts";

const REPLACEMENTS = [undefined, null, 1, "", "a--b", "a b ", "in", "escalate", "no-match", [], ["a", "a"], {}];

function disagreements(version, edits) {
  const ajv = addFormats(new Ajv({ strictTypes: false, validateSchema: true }));
  const accepts = ajv.compile(packSchema(version));
  const sample = samplePack(version);
  expect(accepts(sample)).toBe(true);
  return edits.filter((edit) => {
    const document = edited(sample, edit);
    return accepts(document) !== (validated(document, { through: "structural" }).status === "valid");
  });
}

test.each(["0.2.0-draft", "0.3.0", "0.6.0"])(
  "the schema for %s agrees with the validator on every single edit",
  (version) => {
    const edits = pointersIn(samplePack(version)).flatMap((pointer) =>
      REPLACEMENTS.map((value) => ({ [pointer]: value })),
    );
    const later = [{ "/profile": "base" }, { "/valueSets": [] }, { "/rules/1/when/valueSet": "eu" }];
    expect(disagreements(version, [...edits, ...later, { "/rules/1/when/value": [1] }, { "/x": 1 }])).toEqual([]);
  },
  30_000,
);

test("the schema holds each profile to its own maxima", () => {
  const edits = MAXIMA.flatMap(([, most, edit]) =>
    [most, most + 1, most * 2, most * 2 + 1].flatMap((size) =>
      [undefined, "base", "extended"].map((profile) => Object.fromEntries([["/profile", profile], edit(size)])),
    ),
  );
  expect(disagreements("0.6.0", edits)).toEqual([]);
});
