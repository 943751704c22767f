import { expect, test } from "bun:test";
import { sourceFromText } from "../json/source.ts";
import { ANNOTATIONS, edited, findingsIn, samplePack, times, validated } from "./testing/sample.ts";
import { validatePack } from "./validate.ts";
import { SPEC_VERSIONS } from "./versions.ts";

const layersOf = ({ layers }) => layers.map(({ name, status }) => `${name} ${status}`);
const sampleWith = (edits, version) => edited(samplePack(version), edits);

test.each(SPEC_VERSIONS)("a pack with every member of %s is valid", (version) => {
  const { status, specVersion, diagnostics, pack } = validated(samplePack(version));
  expect([status, specVersion, diagnostics, pack.specVersion]).toEqual(["valid", version, [], version]);
});

test("the first layer to fail ends the run", () => {
  expect(layersOf(validated("{"))).toEqual(["carrier failed"]);
  const both = validated(sampleWith({ "/title": 1, "/fallbackOutcome": "nowhere" }));
  expect(layersOf(both)).toEqual(["carrier passed", "structural failed"]);
  expect(both.diagnostics.map(({ code }) => code)).toEqual(["JPS-STRUCTURE-TYPE"]);
  const dangling = validated(sampleWith({ "/fallbackOutcome": "nowhere" }));
  expect(layersOf(dangling).at(-1)).toBe("semantic failed");
  expect(dangling.pack).toBeUndefined();
});

test("`through` stops early", () => {
  const carrier = validated({ specVersion: "0.6.0" }, { through: "carrier" });
  expect([carrier.status, carrier.specVersion]).toEqual(["valid", undefined]);
  const structural = validated(sampleWith({ "/fallbackOutcome": "nowhere" }), { through: "structural" });
  expect([structural.status, structural.layers.length, structural.pack]).toEqual(["valid", 2, undefined]);
});

test.each([
  ["null", "TYPE "],
  ["[]", "TYPE "],
  ["{}", "REQUIRED-MEMBER /specVersion"],
  ['{"specVersion": 0.6}', "TYPE /specVersion"],
  ['{"specVersion": "0.3.0", "profile": null}', "TYPE /profile"],
  ['{"specVersion": "0.3.0", "profile": ""}', "ENUM /profile"],
  ['{"a": "\\ud800"}', "INVALID-JSON "],
  ['{"a": "\\udc00\\ud800"}', "INVALID-JSON "],
  [`{"extensions": {"${ANNOTATIONS}": {"a": "1", "a": "2"}}}`, `DUPLICATE-MEMBER /extensions/${ANNOTATIONS}/a`],
])("%s has one finding", (text, finding) => {
  expect(findingsIn(text)).toEqual([finding]);
});

test.each(["0.4.0", "0.4.0-draft", "0.6", "constructor"])("%s is an unsupported version", (specVersion) => {
  const result = validated({ specVersion });
  expect(result).toMatchObject({ status: "unsupported", specVersion, layers: [{ name: "carrier", status: "passed" }] });
  expect(result.diagnostics).toMatchObject([{ code: "JPS-CAPABILITY-SPEC-VERSION", layer: "capability" }]);
});

test("a suite's version must be the pack's", () => {
  const { diagnostics } = validated(samplePack(), { suiteVersion: "0.5.0" });
  expect(diagnostics.map(({ code }) => code)).toEqual(["JPS-STRUCTURE-SPEC-VERSION"]);
});

test("a parser limit is a refusal", () => {
  const result = validatePack(sourceFromText("deep.json", "[".repeat(129) + "]".repeat(129)));
  expect(result.refusal).toMatchObject({ code: "JPS-RESOURCE-DEPTH-LIMIT", exit: 4 });
});

test("an unsupported extension leaves every layer passed and the pack built", () => {
  const document = sampleWith({ "/metadata/requiredExtensions": ["com.example.note"] });
  const lacking = validated(document);
  expect([lacking.status, layersOf(lacking).at(-1)]).toEqual(["unsupported", "semantic passed"]);
  expect(lacking.pack.requiredExtensions).toEqual(lacking.extensions.unsupported);
  expect(validated(document, { supportedExtensions: ["com.example.note", ANNOTATIONS] })).toMatchObject({
    status: "valid",
    extensions: { required: ["com.example.note"], supported: ["com.example.note"], unsupported: [] },
  });
});

test("faults are capped at 100 and sorted as text, then by code", () => {
  const authors = (length) => validated(sampleWith({ "/metadata/authors": times(length, (index) => index) }));
  expect(authors(100).diagnosticsTruncated).toBe(false);
  const { diagnostics, diagnosticsTruncated } = authors(101);
  expect([diagnostics.length, diagnosticsTruncated]).toEqual([100, true]);
  expect(diagnostics.slice(0, 3).map(({ instancePath }) => instancePath.slice(18))).toEqual(["0", "1", "10"]);
  expect(findingsIn(sampleWith({ "/id": "" }))).toEqual(["FORMAT-URI /id", "MIN-LENGTH /id"]);
});

test("a finding is placed on its value, or on the name that is wrong", () => {
  const text = JSON.stringify(sampleWith({ "/title": 7, "/colour": "red" }), null, 1);
  const underlined = ({ location: { excerpt } }) => excerpt.text.substr(excerpt.start, excerpt.length);
  const { diagnostics } = validated(text);
  expect(diagnostics.map(underlined)).toEqual(['"colour"', "7"]);
  expect(diagnostics[1].location).toMatchObject({ file: "sample.json", line: 5, column: 11 });
});

test("every reference to a value set shares one array, at any depth", () => {
  const inSet = { op: "fact", path: "/a", operator: "in", valueSet: "eu" };
  const nested = { op: "all", conditions: [{ op: "not", condition: inSet }] };
  const { pack } = validated(sampleWith({ "/applicability": inSet, "/exceptions/0/when": nested }));
  const [{ values }] = pack.valueSets;
  expect(values).toEqual(["DE", "FR"]);
  expect(pack.applicability.value).toBe(values);
  expect(pack.rules[1].when.value).toBe(values);
  expect(pack.exceptions[0].when.conditions[0].condition.value).toBe(values);
});

test("names of a million characters are judged by their grammar", () => {
  const repeated = (unit) => unit.repeat(1_000_000 / unit.length);
  const long = {
    "/id": `a:${repeated("%20/")}`,
    "/rules/1/id": `${repeated("a-")}a`,
    "/rules/0/when/path": repeated("/~0a"),
    [`/extensions/${repeated("a.")}a`]: 1,
  };
  expect(findingsIn(sampleWith(long))).toEqual([]);
  expect(findingsIn(sampleWith({ "/rules/1/id": repeated("a-") }))).toEqual(["LOCAL-ID /rules/1/id"]);
});
