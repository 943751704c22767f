import type { Location } from "../diagnostic/diagnostic.ts";
import { didYouMean } from "../diagnostic/nearest.ts";
import { EXIT, type Failure, ok, type Result, refuse } from "../diagnostic/result.ts";
import { abbreviate, count, listed, quote, sanitize } from "../diagnostic/text.ts";
import type { Inputs } from "../evaluate/admit.ts";
import { REASONS } from "../evaluate/disposition.ts";
import { MIB } from "../json/limits.ts";
import type { Source } from "../json/source.ts";
import type { OpenExpectation } from "../matrix/expectation.ts";
import { MATRIX_ROWS, type Matrix, type Row } from "../matrix/matrix.ts";
import type { Pack } from "../pack/pack.ts";
import type { CaseRow, CaseSheet } from "./case-sheet.ts";
import { Misfit } from "./cells.ts";
import { nameKey } from "./header.ts";
import { SheetReader } from "./reader.ts";
import { locateCell, refuseSheet, startOf } from "./sheet.ts";

/** Ignored columns and facts without a column, to be shown once on stderr. */
interface Noted {
  readonly notes: readonly string[];
}

export interface SheetInput {
  readonly id: string;
  readonly location: Location;
  /** The row as each pack types it, in the order of the packs. */
  readonly inputs: readonly Inputs[];
}

function readWhole({ name, bytes }: Source, packs: readonly Pack[]): Result<{ sheet: CaseSheet; rows: CaseRow[] }> {
  const reader = new SheetReader(name, packs, Number.POSITIVE_INFINITY);
  const rows: CaseRow[] = [];
  for (let at = 0; at <= bytes.length; at += MIB) {
    const ready = reader.push(bytes.subarray(at, at + MIB), at + MIB > bytes.length);
    if (!ready.ok) return ready;
    if (reader.count > MATRIX_ROWS) {
      const message = `the spreadsheet has more than ${count(MATRIX_ROWS, "row")}`;
      return refuse("RESOURCE-ROW-LIMIT", EXIT.io, message, { hint: "split it", location: startOf(name) });
    }
    for (const row of ready.value) rows.push(row);
  }
  if (!reader.sheet) throw new Error("a spreadsheet was read to its end with neither a header nor a refusal");
  return ok({ sheet: reader.sheet, rows });
}

/** Every row, or the first refusal with a count of the others. */
function allOf<T>(results: readonly Result<T>[]): Result<T[]> {
  const [first, ...others] = results.filter((result): result is Failure => !result.ok);
  if (!first) return ok(results.flatMap((result) => (result.ok ? [result.value] : [])));
  const more = others.length > 0 ? `; ${count(others.length, "later row is", "later rows are")} refused too` : "";
  return { ok: false, refusal: { ...first.refusal, message: first.refusal.message + more } };
}

/** A spreadsheet's rows as inputs to some packs. Its header is matched against all of them at once. */
export function readSheetInputs(
  source: Source,
  packs: readonly Pack[],
): Result<Noted & { rows: readonly SheetInput[] }> {
  const whole = readWhole(source, packs);
  if (!whole.ok) return whole;
  const { origin, notes } = whole.value.sheet;
  const rows = allOf(
    whole.value.rows.map(({ id, written, inputs }) =>
      inputs.ok ? ok({ id, location: locateCell(origin, written), inputs: inputs.value }) : inputs,
    ),
  );
  return rows.ok ? ok({ rows: rows.value, notes }) : rows;
}

export function readSheetMatrix(source: Source, pack: Pack): Result<Matrix & Noted> {
  const whole = readWhole(source, [pack]);
  if (!whole.ok) return whole;
  const { sheet } = whole.value;
  const column = sheet.layout.own.get("expect");
  if (column === undefined) {
    const problem = { message: "the matrix has no `expect` column", hint: "add one, with each row's outcome" };
    return refuseSheet("HEADER", problem, locateCell(sheet.origin, sheet.header));
  }
  const blank = new Misfit("is blank", "write the outcome that the row expects, or remove the row");
  const known = new Map<string, OpenExpectation | Misfit>([["", blank]]);
  const toRow = ({ id, written, inputs }: CaseRow): Result<Row> => {
    if (!inputs.ok) return inputs;
    const text = sheet.own(written, "expect");
    const expect = known.get(text) ?? readExpectation(pack, text);
    known.set(text, expect);
    if (expect instanceof Misfit) return sheet.refuseCell(written, column, expect);
    const { facts = {}, evidence } = inputs.value[0] ?? {};
    return ok({ id, facts, evidenceAvailability: evidence, expect, origin: sheet.own(written, "origin") || undefined });
  };
  const rows = allOf(whole.value.rows.map(toRow));
  if (!rows.ok) return rows;
  const lines = whole.value.rows.map(({ written }) => written.line);
  const locate = (index: number): Location => ({ file: source.name, line: lines[index] ?? 1, column: 1 });
  return ok({ rows: rows.value, locate, notes: sheet.notes });
}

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

/** Reads the text of an `expect` cell. */
export function readExpectation({ outcomes }: Pack, text: string): OpenExpectation | Misfit {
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
  const choices = [...outcomes.map(({ id }) => id), "not-applicable", "unresolved"];
  const hint = didYouMean(text, choices) ?? `write ${sanitize(abbreviate(listed(choices, "or"), 200))}`;
  return new Misfit("is not an outcome of the pack", hint);
}
