import { didYouMean, nearest } from "../diagnostic/nearest.ts";
import { type Failure, ok, type Result } from "../diagnostic/result.ts";
import { listed, quote } from "../diagnostic/text.ts";
import { isAncestor, tokensOf } from "../json/pointer.ts";
import { describeNames } from "./header.ts";
import type { Meaning, Names } from "./names.ts";
import { columnLetters, locateCell, type Origin, type Problem, refuseTable, type SheetRow, textOf } from "./sheet.ts";

/** Which column holds what. Columns count from 0. */
export interface Layout {
  /** As written, without empty trailing columns. */
  readonly headers: readonly string[];
  readonly own: ReadonlyMap<"id" | "origin" | "expect", number>;
  /** By pointer. */
  readonly facts: ReadonlyMap<string, number>;
  /** By requirement id. */
  readonly evidence: ReadonlyMap<string, number>;
  /** The columns that are ignored and the facts that have none, in words. */
  readonly notes: readonly string[];
}

/** `amount` is the whole of `/amount` and the end of `/order/amount`. It is the first if the second has its own column. */
function narrow(meaning: Meaning, all: readonly Meaning[]): Meaning {
  if (meaning.role !== "fact" || meaning.whole === undefined) return meaning;
  const namedElsewhere = (pointer: string): boolean =>
    all.some((other) => other.role === "fact" && (other.fits.length === 1 ? other.fits[0] : other.whole) === pointer);
  return meaning.fits.every(namedElsewhere) ? { role: "fact", fits: [meaning.whole] } : meaning;
}

function meaningFault(header: string, meaning: Meaning, names: Names): Problem | undefined {
  if (!("fits" in meaning)) return undefined;
  if (meaning.fits.length > 1) {
    const message = `the column ${quote(header)} fits ${listed(meaning.fits.map(quote))}`;
    return { message, hint: "name it in full, exactly as the pack does" };
  }
  if (meaning.role === "fact" || meaning.fits.length === 1) return undefined;
  const declared = names.evidence.map((id) => `evidence:${id}`);
  const hint = didYouMean(header, declared) ?? `it declares ${listed(names.evidence.map(quote)) || "none"}`;
  return { message: `the column ${quote(header)} names no evidence requirement of the pack`, hint };
}

function notesOn(
  ignored: readonly string[],
  missing: readonly string[],
  layout: Omit<Layout, "notes">,
  names: Names,
): string[] {
  const spellings = [
    ...missing.flatMap((pointer) => [pointer, tokensOf(pointer).join("."), tokensOf(pointer).at(-1) ?? ""]),
    ...names.evidence.filter((id) => !layout.evidence.has(id)).map((id) => `evidence:${id}`),
  ];
  const describeIgnored = (header: string): string => {
    const meant = nearest(header, spellings) ?? spellings.find((name) => name === `evidence:${header.toLowerCase()}`);
    return quote(header) + (meant ? ` (did you mean ${quote(meant)}?)` : "");
  };
  const describeMissing = (pointer: string): string => {
    const taken = [...layout.own.keys()].find((name) => names.endingIn(name).includes(pointer));
    return quote(pointer) + (taken ? ` (the column \`${taken}\` describes the row, and is not this fact)` : "");
  };
  return [
    ...(ignored.length > 0 ? [`ignored, as the pack does not read it: ${listed(ignored.map(describeIgnored))}`] : []),
    ...(missing.length > 0 ? [`no column, so unknown in every row: ${listed(missing.map(describeMissing))}`] : []),
  ];
}

export function layOut(origin: Origin, row: SheetRow, names: Names): Result<Layout> {
  const written = Array.from(row.cells, textOf);
  const headers = written.slice(0, written.findLastIndex((header) => header !== "") + 1);
  const meanings = headers.map((header) => names.meaningOf(header));
  const own = new Map<"id" | "origin" | "expect", number>();
  const [facts, evidence, ignored] = [new Map<string, number>(), new Map<string, number>(), new Map<string, number>()];
  const refuseAt = (index: number, problem: Problem): Failure =>
    refuseTable("HEADER", problem, locateCell(origin, row, index));

  for (const [index, wide] of meanings.entries()) {
    const [header = "", meaning] = [headers[index], narrow(wide, meanings)];
    const fault = meaningFault(header, meaning, names);
    if (fault) return refuseAt(index, fault);
    const name = "fits" in meaning ? meaning.fits[0] : meaning.role;
    const columns: Map<string, number> =
      name === undefined ? ignored : meaning.role === "fact" ? facts : meaning.role === "evidence" ? evidence : own;
    const earlier = columns.get(name ?? header);
    if (earlier !== undefined) {
      const message = `the column ${quote(name ?? header)} is repeated, as ${columnLetters(earlier)} and ${columnLetters(index)}`;
      return refuseAt(index, { message, hint: "remove or rename one of them" });
    }
    if (header !== "") columns.set(name ?? header, index);
  }
  for (const [pointer, index] of facts) {
    const outer = [...facts.keys()].find((other) => isAncestor(other, pointer));
    if (outer === undefined) continue;
    return refuseAt(index, {
      message: `${quote(pointer)} is part of ${quote(outer)}`,
      hint: "keep one of the columns",
    });
  }
  if (facts.size + evidence.size === 0 && names.pointers.length > 0) {
    return refuseAt(0, { message: "no column names a fact that the pack reads", hint: describeNames(names) });
  }
  const given = [...facts.keys()];
  const missing = names.pointers.filter(
    (path) => !facts.has(path) && !given.some((other) => isAncestor(other, path) || isAncestor(path, other)),
  );
  const layout = { headers, own, facts, evidence };
  const notes = notesOn([...ignored.keys()], missing, layout, names);
  return ok({ ...layout, notes: notes.map((note) => `${origin.file}: ${note}`) });
}
