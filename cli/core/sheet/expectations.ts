// Reads what a row expects: its `expect` cell, and its `expect:<name>` cells.
import { didYouMean } from "../diagnostic/nearest.ts";
import type { ErrorClass } from "../diagnostic/result.ts";
import { abbreviate, listed, quote, sanitize } from "../diagnostic/text.ts";
import { REASONS } from "../evaluate/disposition.ts";
import type { Type } from "../formula/type.ts";
import type { OpenExpectation } from "../matrix/expectation.ts";
import type { Pack } from "../pack/pack.ts";
import { brokenCell, type CellReader, type ColumnContext, declaredReader, Misfit, readWritten } from "./cells.ts";
import { nameKey } from "./header.ts";
import { textOf } from "./sheet.ts";
import { isExportedNull } from "./spellings.ts";
import { withoutTextGuard } from "./write-csv.ts";

const ERROR_CLASSES: readonly ErrorClass[] = [
  "malformed-input",
  "resource-exhaustion",
  "unsupported-required-extension",
];

function readReasons(text: string): OpenExpectation | Misfit {
  const given = text.split(/[+,]/).map((word) => word.trim());
  const stray = given.find((word) => !REASONS.some((reason) => nameKey(reason) === nameKey(word)));
  if (stray === undefined) {
    const keys = given.map(nameKey);
    return { kind: "unresolved", reasons: REASONS.filter((reason) => keys.includes(nameKey(reason))) };
  }
  const hint = didYouMean(stray, REASONS) ?? `the reasons are ${listed(REASONS)}; join several with +`;
  return new Misfit(stray === "" ? "lacks a reason" : `names ${quote(stray)}, which is not a reason`, hint);
}

/** Reads the text of a cell that expects a disposition of the pack. */
export function readExpectation({ outcomes }: Pack, text: string): OpenExpectation | Misfit {
  if (text === "") return new Misfit("is blank", "write the outcome that the row expects, or remove the row");
  const key = nameKey(text);
  const exact = outcomes.filter(({ id }) => id === text);
  const named = exact.length > 0 ? exact : outcomes.filter(({ id, label }) => [id, label].map(nameKey).includes(key));
  const meanings: OpenExpectation[] = named.map(({ id }) => ({ kind: "outcome", outcomeId: id }));
  if (key === "unresolved") meanings.push({ kind: "unresolved" });
  if (key === "notapplicable") meanings.push({ kind: "not-applicable" });
  if (meanings.length > 1) {
    const options = meanings.map(({ kind, outcomeId }) => (outcomeId ? `the outcome ${quote(outcomeId)}` : kind));
    return new Misfit(`may mean ${listed(options, "or")}`, "name the outcome by an id or label that is its alone");
  }
  if (meanings[0]) return meanings[0];
  const reasons = /^unresolved\s*:(.*)$/is.exec(text)?.[1];
  if (reasons !== undefined) return readReasons(reasons);
  const choices = [...outcomes.map(({ id }) => id), "not-applicable", "unresolved", "error"];
  const hint = didYouMean(text, choices) ?? `write ${sanitize(abbreviate(listed(choices, "or"), 200))}`;
  return new Misfit("is not an outcome of the pack", hint);
}

/** The class of error that a cell expects in place of a disposition. A bare `error` is a refused input. */
export function readExpectedError(text: string): ErrorClass | undefined {
  const key = nameKey(text);
  if (key === "error") return "malformed-input";
  return ERROR_CLASSES.find((name) => [nameKey(name), `error:${nameKey(name)}`].includes(key));
}

/** The values of an output of mixed types are matched loosely, so most can stay text. */
const readMixed: CellReader = (cell) => {
  const text = textOf(cell);
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === "true";
  const written = text.startsWith("[") ? readWritten("array", cell) : readWritten("object", cell);
  return written instanceof Misfit ? text : written;
};

function valueReader({ kind }: Type, context: ColumnContext): CellReader {
  switch (kind) {
    case "number":
      return declaredReader("decimal", [], context);
    case "boolean":
    case "date":
    case "date-time":
    case "list":
      return declaredReader(kind, [], context);
    case "record":
      return (cell) => readWritten("object", cell);
    case "text":
    case "duration":
      return (cell) => withoutTextGuard(textOf(cell));
    case "any":
    case "null":
      return readMixed;
  }
}

/** Reads the cells that expect an output's value. `null` expects it to be missing. */
export function outputReader(type: Type, context: ColumnContext): CellReader {
  const read = valueReader(type, context);
  return (cell) => brokenCell(cell) ?? (isExportedNull(textOf(cell)) ? null : read(cell));
}
