import { expect, test } from "bun:test";
import { outcome } from "../evaluate/testing/packs.ts";
import { readRows } from "./rows.ts";
import { codeOf, file } from "./testing/fixtures.ts";

const row = { id: "a", inputs: {}, expectedDisposition: outcome("yes") };
const one = (changes, graphMatrixVersion) => ({ graphMatrixVersion, cases: [{ ...row, ...changes }] });
const error = { expectedDisposition: undefined, expectedErrorClass: "malformed-input" };
const many = (length) => ({ cases: Array.from({ length }, (_, n) => ({ id: `r${n}`, inputs: {}, ...error })) });

test.each([
  ["broken JSON", "{", "GRAPH-ROWS-JSON 3"],
  ["an array", "[]", "GRAPH-ROWS-SHAPE 1"],
  ["a matrix's member", one({ origin: "x" }), "GRAPH-ROWS-SHAPE 1"],
  ["a name in the wrong case", one({ Inputs: {} }), "GRAPH-ROWS-SHAPE 1"],
  ["a null version", one({}, null), "GRAPH-ROWS-SHAPE 1"],
  ["a numeric version", one({}, 2), "GRAPH-ROWS-SHAPE 1"],
  ["an empty version", one({}, ""), "GRAPH-ROWS-VERSION 2"],
  ["a later version with its own members", one({ later: 1 }, "3"), "GRAPH-ROWS-VERSION 2"],
  ["a target under version 1", one({ expectedHandoffTarget: null }), "GRAPH-ROWS-VERSION 2"],
  ["node targets under version 1", one({ expectedNodeHandoffTargets: {} }, "1"), "GRAPH-ROWS-VERSION 2"],
  ["a target under version 2", one({ expectedHandoffTarget: null }, "2"), "ok"],
  ["null node targets", one({ expectedNodeHandoffTargets: null }, "2"), "GRAPH-ROWS-SHAPE 1"],
  ["a target of an unexpected node", one({ expectedNodeHandoffTargets: { x: null } }, "2"), "GRAPH-ROWS-ROW 1"],
  ["no cases", {}, "GRAPH-ROWS-EMPTY 1"],
  ["empty cases", { cases: [] }, "GRAPH-ROWS-EMPTY 1"],
  ["10,000 rows", many(10_000), "ok"],
  ["10,001 rows", many(10_001), "RESOURCE-GRAPH-ROWS-CASES 4"],
  ["no id", one({ id: undefined }), "GRAPH-ROWS-ROW 1"],
  ["a repeated id", { cases: [row, row] }, "GRAPH-ROWS-ROW 1"],
  ["no inputs", one({ inputs: undefined }), "GRAPH-ROWS-ROW 1"],
  ["no expectation", one({ expectedDisposition: undefined }), "GRAPH-ROWS-ROW 1"],
  ["two expectations", one({ expectedErrorClass: "x" }), "GRAPH-ROWS-ROW 1"],
  ["nodes beside an error", one({ ...error, expectedNodes: { end: outcome("no") } }), "GRAPH-ROWS-ROW 1"],
  ["no nodes beside an error", one({ ...error, expectedNodes: {} }), "ok"],
])("rows with %s", (_, document, expected) => {
  expect(codeOf(readRows(file("rows.json", document)))).toBe(expected);
});
