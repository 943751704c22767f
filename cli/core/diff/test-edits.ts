import { listed } from "../diagnostic/text.ts";
import { describeDisposition, describeTarget } from "../evaluate/words.ts";
import type { GraphRow } from "../graph/rows.ts";
import { equalityKey, stringify } from "../json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../json/value.ts";
import { decodeExpectation } from "../matrix/expectation.ts";
import type { Row } from "../matrix/matrix.ts";
import { pairUp } from "./edit.ts";

export interface TestEdit {
  readonly id: string;
  /** `inputs` is for a test that expects what it did, of other facts. */
  readonly change: "expectation" | "added" | "removed" | "inputs";
  /** What it expected, and what it expects, in words. */
  readonly old?: string | undefined;
  readonly new?: string | undefined;
  /** Present if both its expectation and its inputs changed. */
  readonly inputsChanged?: true | undefined;
}

type TestRow = Row | GraphRow;

interface Test {
  readonly id: string;
  readonly row: TestRow;
  readonly inputs: string;
}

const INPUTS = ["facts", "evidence", "evidenceAvailability", "inputs", "supportedExtensions"];

function plain(value: unknown): Json {
  return value instanceof Map
    ? Object.fromEntries(Array.from(value, ([name, inner]) => [name, plain(inner)]))
    : (value as Json);
}

function membersOf(row: TestRow, isWanted: (name: string) => boolean): JsonObject {
  const members = Object.entries(row).filter(([name, value]) => value !== undefined && isWanted(name));
  return Object.fromEntries(members.map(([name, value]) => [name, plain(value)]));
}

/** A whole disposition, or what a spreadsheet says of one. */
function resultWords(written: Json): string {
  const decoded = decodeExpectation(written);
  if (decoded.ok) return describeDisposition(decoded.value);
  return isObject(written) && written.kind && !written.handoff ? describeDisposition(written) : stringify(written);
}

function eachWords(values: Json | undefined, words: (value: Json) => string): string[] {
  return Object.entries(isObject(values) ? values : {}).map(([name, value]) => `${name} ${words(value)}`);
}

function expectationWords(row: TestRow): string {
  const { expectedDisposition, expect, expectedErrorClass, expectedErrorPhase, expectedHandoffTarget, ...others } =
    membersOf(row, (name) => name.startsWith("expect"));
  const { expectedOutputs, expectedNodes, expectOfNodes, ...rest } = others;
  const result = expectedDisposition ?? expect;
  const phase = expectedErrorPhase ? ` in ${expectedErrorPhase}` : "";
  const target = row.expectedHandoffTarget;
  const details = [
    ...(expectedHandoffTarget === undefined ? [] : [`the receiver ${target ? describeTarget(target) : "nobody"}`]),
    ...eachWords(expectedOutputs, (value) => (typeof value === "string" ? value : stringify(value))).sort(),
    ...eachWords(expectedNodes ?? expectOfNodes, resultWords).sort(),
    ...eachWords(rest, equalityKey),
  ];
  const headline = result === undefined ? `the error ${expectedErrorClass}${phase}` : resultWords(result);
  return details.length > 0 ? `${headline}, with ${listed(details)}` : headline;
}

function testOf(row: TestRow): Test {
  return { id: row.id, row, inputs: equalityKey(membersOf(row, (name) => INPUTS.includes(name))) };
}

/** A row that has no id of its own is named after its position, so rows are matched by their inputs before their ids. */
export function testEdits(old: readonly TestRow[], next: readonly TestRow[]): TestEdit[] {
  const [before, after] = [old.map(testOf), next.map(testOf)];
  const pairings = pairUp(before, after, [
    ({ id, inputs, row }) => `${id}\n${inputs}\n${expectationWords(row)}`,
    ({ id, inputs }) => `${id}\n${inputs}`,
    ({ inputs, row }) => `${inputs}\n${expectationWords(row)}`,
    ({ inputs }) => inputs,
    ({ id }) => id,
  ]);
  return pairings.flatMap((pairing): TestEdit[] => {
    const [was, is] = [before[pairing.old ?? -1], after[pairing.next ?? -1]];
    const { id } = (is ?? was) as Test;
    const sides = { old: was && expectationWords(was.row), new: is && expectationWords(is.row) };
    if (!was || !is) return [{ id, change: is ? "added" : "removed", ...sides }];
    const inputsChanged = was.inputs !== is.inputs || undefined;
    if (sides.old !== sides.new) return [{ id, change: "expectation", ...sides, inputsChanged }];
    return inputsChanged ? [{ id, change: "inputs", ...sides }] : [];
  });
}
