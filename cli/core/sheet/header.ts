import type { Problem } from "../diagnostic/finding.ts";
import { didYouMean, nearest } from "../diagnostic/nearest.ts";
import { type Failure, ok, type Result } from "../diagnostic/result.ts";
import { abbreviate, listed, quote } from "../diagnostic/text.ts";
import { isAncestor, pointerTo, tokensOf } from "../json/pointer.ts";
import { CsvSplitter } from "./csv.ts";
import { factsOf, fedFactsOf, type PackFacts, type Steps, type Subject } from "./facts.ts";
import { columnLetters, locateCell, type Origin, refuseSheet, type SheetRow, shownTexts, textOf } from "./sheet.ts";
import { fold } from "./spellings.ts";
import { INPUT_PREFIX } from "./write-csv.ts";

/** What a header may name. It is ambiguous when `fits` holds several, and names nothing when it is empty. */
export type Meaning =
  | { readonly role: "id" | "origin" | "expect" }
  | { readonly role: "expected"; readonly name: string }
  // A member that no pack declares, of an item of a list that one does. `pointer` is the item's.
  | { readonly role: "item"; readonly pointer: string }
  | { readonly role: "miscounted" }
  | { readonly role: "evidence"; readonly fits: readonly string[] }
  // `whole` is the pointer whose every segment the header gives, where there is exactly one.
  | { readonly role: "fact"; readonly fits: readonly string[]; readonly whole?: string | undefined };

const NOTHING: Meaning = { role: "fact", fits: [] };
const INPUT_PREFIXES = new RegExp(`^(?:${INPUT_PREFIX})+`);

/** The evaluator looks no deeper, and a header names no more segments than this. */
const MOST_SEGMENTS = 128;

/** Case, spaces, `_` and `-` never matter. */
export function nameKey(text: string): string {
  return fold(text).replace(/[\s_-]/g, "");
}

function pathKey(segments: readonly string[]): string {
  return nameKey(segments.join("")).replace(/[./[\]]/g, "");
}

const POSITION = /\[\s*([0-9]{1,6})\s*\]/g;
/** Stands for any position in a key. */
const EACH = "\0";

/** `members[].born`, or with a position `members[1].born`. */
function describeSteps(steps: Steps, position = ""): string {
  return steps.map((step, at) => (step === null ? `[${position}]` : at === 0 ? step : `.${step}`)).join("");
}

/** The pointer of the items at these positions, which count from 1. */
function itemPointer(steps: Steps, positions: readonly number[]): string {
  let next = 0;
  return pointerTo(steps.map((step) => step ?? (positions[next++] ?? 1) - 1));
}

/** The column names that some packs give a meaning to. */
export class Names {
  readonly pointers: readonly string[];
  readonly evidence: readonly string[];
  private readonly byEnding = new Map<string, string[]>();

  /** For each subject, in order. */
  readonly facts: readonly PackFacts[];
  readonly inLists: readonly Steps[];
  /** The outputs that are numbers, by their key. */
  readonly numericOutputs: ReadonlySet<string>;

  /** What the edges of a graph feed, by the key of the header that names it in full. */
  private readonly fed: ReadonlySet<string>;

  constructor(subjects: readonly Subject[]) {
    this.fed = new Set([
      ...subjects.flatMap(fedFactsOf).map((pointer) => pathKey(tokensOf(pointer))),
      ...subjects.flatMap(({ fed }) => fed?.evidence ?? []).map((id) => pathKey([`evidence:${id}`])),
    ]);
    this.facts = subjects.map(factsOf);
    this.pointers = [...new Set(this.facts.flatMap(({ pointers }) => pointers))];
    this.evidence = [...new Set(this.facts.flatMap(({ evidence }) => evidence))];
    const inLists = this.facts.flatMap((facts) => facts.inLists);
    this.inLists = [...new Map(inLists.map((steps) => [JSON.stringify(steps), steps])).values()];
    const outputs = subjects.flatMap(({ facts }) => facts?.outputs ?? []);
    this.numericOutputs = new Set(
      outputs.filter(({ type }) => type.kind === "number").map(({ name }) => nameKey(name)),
    );
    for (const pointer of this.pointers) {
      const segments = tokensOf(pointer);
      if (segments.length > MOST_SEGMENTS) continue;
      for (const key of new Set(segments.map((_, from) => pathKey(segments.slice(from))))) {
        this.byEnding.set(key, [...this.endingIn(key), pointer]);
      }
    }
    this.byEnding.delete("");
  }

  isFed(header: string): boolean {
    return this.fed.has(pathKey([header]));
  }

  endingIn(key: string): readonly string[] {
    return this.byEnding.get(key) ?? [];
  }

  /** For a header such as `members[1].born`, which may leave out what comes before the list's own name. */
  private inList(header: string): Meaning | undefined {
    const positions = Array.from(header.matchAll(POSITION), ([, digits]) => Number(digits));
    if (positions.length === 0) return undefined;
    const key = pathKey([header.replace(POSITION, EACH)]);
    const isNamed = (steps: Steps, wanted: string): boolean =>
      steps
        .slice(0, steps.indexOf(null))
        .some((_, from) => pathKey(steps.slice(from).map((step) => step ?? EACH)) === wanted);
    const fits = this.inLists.filter((steps) => isNamed(steps, key)).map((steps) => itemPointer(steps, positions));
    const itemKey = key.slice(0, key.lastIndexOf(EACH) + 1);
    const item = this.inLists
      .flatMap((steps) => steps.flatMap((step, at) => (step === null ? [steps.slice(0, at + 1)] : [])))
      .find((steps) => isNamed(steps, itemKey));
    if (item === undefined) return undefined;
    if (positions.includes(0)) return { role: "miscounted" };
    return fits.length > 0 ? { role: "fact", fits } : { role: "item", pointer: itemPointer(item, positions) };
  }

  meaningOf(header: string): Meaning {
    if (header.startsWith(INPUT_PREFIX) && this.endingIn(pathKey([header])).length === 0) {
      return this.meaningOf(header.replace(INPUT_PREFIXES, ""));
    }
    const key = nameKey(header);
    if (key === "id" || key === "origin" || key === "expect") return { role: key };
    if (key.startsWith("expect:")) return { role: "expected", name: header.slice(header.search(/[:：]/) + 1).trim() };
    if (key.startsWith("evidence:")) {
      const fits = this.evidence.filter((id) => `evidence:${nameKey(id)}` === key);
      const exact = fits.filter((id) => id === header.slice(header.indexOf(":") + 1).trim());
      return { role: "evidence", fits: exact.length > 0 ? exact : fits };
    }
    const isPointer = header.startsWith("/");
    if (isPointer && this.facts.some((facts) => facts.at(header))) return { role: "fact", fits: [header] };
    const inList = this.inList(header);
    if (inList) return inList;
    const path = pathKey(isPointer ? tokensOf(header) : [header]);
    const fits = this.endingIn(path);
    const alike = fits.filter((pointer) => pathKey(tokensOf(pointer)) === path);
    const spelled = alike.filter((pointer) => tokensOf(pointer).join(".") === header);
    const whole = spelled.length > 0 ? spelled : alike;
    if (isPointer) return { role: "fact", fits: whole };
    return { role: "fact", fits, whole: whole.length === 1 ? whole[0] : undefined };
  }
}

/** The header is looked for in this many rows. */
export const HEADER_ROWS = 100;
export const SEPARATORS = [",", ";", "\t", "|"];
const SEPARATOR_LINE = /^"?sep=([^\n"\p{L}\p{N}])"?[,;\t ]*\n/iu;

export interface Candidate {
  readonly header: SheetRow;
  /** How many different things it names. */
  readonly score: number;
  /** It names every fact, so no later row can be a better header. */
  readonly complete: boolean;
}

function assess(header: SheetRow, names: Names): Candidate {
  const named = new Set<string>();
  for (const cell of header.cells) {
    if (typeof cell !== "string" || cell === "") continue;
    const meaning = names.meaningOf(cell);
    const name = "fits" in meaning ? meaning.fits[0] : meaning.role;
    if (name !== undefined) named.add(name);
  }
  const isNamed = (path: string): boolean => named.has(path) || [...named].some((name) => isAncestor(path, name));
  return { header, score: named.size, complete: named.size > 1 && names.pointers.every(isNamed) };
}

/** The row that names the most. Rows above it are titles. */
export function findHeader(rows: readonly SheetRow[], names: Names): Candidate | undefined {
  let best: Candidate | undefined;
  for (const row of rows.slice(0, HEADER_ROWS)) {
    const candidate = assess(row, names);
    if (candidate.score > (best?.score ?? 0)) best = candidate;
    if (best?.complete) break;
  }
  return best;
}

/** The separator under which the first lines of a text file hold the best header. */
export function findSeparator(text: string, names: Names): (Candidate & { readonly separator: string }) | undefined {
  const declared = SEPARATOR_LINE.exec(text)?.[1];
  const found = (declared ? [declared] : SEPARATORS).flatMap((separator) => {
    const candidate = findHeader(new CsvSplitter(separator).push(text, true), names);
    return candidate ? [{ ...candidate, separator }] : [];
  });
  return found.sort((a, b) => b.score - a.score)[0];
}

function describeNames(names: Names): string {
  const all = [...names.pointers, ...names.evidence.map((id) => `evidence:${id}`)];
  return `name the columns after what the pack reads: ${abbreviate(listed(all.map(quote)), 400) || "`id`"}`;
}

/** Why no header was found, given the first row that is not blank. */
export function noHeader(first: SheetRow | undefined, names: Names): Problem {
  if (first === undefined) return { message: "the spreadsheet is empty: it has no header and no data rows" };
  if (first.fault) return first.fault;
  const text = first.cells.map(textOf).join(",");
  const hint = "save it as CSV or .xlsx";
  if (text.includes("\0")) return { message: "the file is neither text nor an .xlsx workbook", hint };
  if (text.startsWith("<")) return { message: "the file is HTML or XML, not a spreadsheet that jpack reads", hint };
  if (/^[[{]/.test(text)) return { message: "the file holds JSON, not a spreadsheet", hint: "rename the file" };
  return { message: `the spreadsheet has no header row; it starts with ${quote(text)}`, hint: describeNames(names) };
}

/** Which column holds what. Columns count from 0. */
export interface Layout {
  /** As written, without empty trailing columns. */
  readonly headers: readonly string[];
  readonly own: ReadonlyMap<"id" | "origin" | "expect", number>;
  /** By pointer. */
  readonly facts: ReadonlyMap<string, number>;
  /** By requirement id. */
  readonly evidence: ReadonlyMap<string, number>;
  /** The `expect:<name>` columns, by the name as written. */
  readonly expected: ReadonlyMap<string, number>;
  /** The columns that show only that an item of a list is there, each with the item's pointer. */
  readonly items: ReadonlyMap<number, string>;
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
  if (meaning.role === "miscounted") {
    return { message: `the column ${quote(header)} counts from 0`, hint: "the first item is `[1]`, as in a formula" };
  }
  if (!("fits" in meaning)) return undefined;
  if (meaning.fits.length > 1) {
    const message = `the column ${quote(header)} fits ${listed(meaning.fits.map(quote))}`;
    return { message, hint: "name it in full, exactly as the pack does" };
  }
  if (meaning.fits.length === 0 && names.isFed(header)) {
    const message = `the column ${quote(header)} gives what an edge of the graph feeds`;
    return { message, hint: "remove the column; to test what a node decides, write `expect:<node>`" };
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
  const unnamedMembers = names.inLists.filter((steps) => {
    const first = itemPointer(steps, []);
    const columns = [...layout.facts.keys(), ...layout.items.values()];
    const item = itemPointer(steps.slice(0, steps.lastIndexOf(null) + 1), []);
    const isWithin = (outer: string) => (pointer: string) => pointer === outer || isAncestor(outer, pointer);
    return columns.some(isWithin(item)) && !columns.some(isWithin(first));
  });
  spellings.push(...unnamedMembers.map((steps) => describeSteps(steps, "1")));
  const describeIgnored = (header: string): string => {
    const meant = nearest(header, spellings) ?? spellings.find((name) => name === `evidence:${header.toLowerCase()}`);
    return quote(header) + (meant ? ` (did you mean ${quote(meant)}?)` : "");
  };
  const describeMissing = (pointer: string): string => {
    const taken = [...layout.own.keys()].find((name) => names.endingIn(name).includes(pointer));
    return quote(pointer) + (taken ? ` (the column \`${taken}\` describes the row, and is not this fact)` : "");
  };
  const absent = [...missing.map(describeMissing), ...unnamedMembers.map((steps) => quote(describeSteps(steps)))];
  return [
    ...(ignored.length > 0 ? [`ignored, as the pack does not read it: ${listed(ignored.map(describeIgnored))}`] : []),
    ...(absent.length > 0 ? [`no column, so unknown in every row: ${listed(absent)}`] : []),
  ];
}

/** What a column is known by among those of its role, unless it is ignored. */
function nameOf(meaning: Meaning): string | undefined {
  if (meaning.role === "item") return undefined;
  if (meaning.role === "expected") return meaning.name;
  return "fits" in meaning ? meaning.fits[0] : meaning.role;
}

export function layOut(origin: Origin, row: SheetRow, names: Names): Result<Layout> {
  const written = shownTexts(row);
  const headers = written.slice(0, written.findLastIndex((header) => header !== "") + 1);
  // In a batch's results, `kind` is the decision's if there is an `input:kind` beside it.
  const all = new Set(headers.map(nameKey));
  const meanings = headers.map((header) =>
    all.has(nameKey(INPUT_PREFIX + header)) ? NOTHING : names.meaningOf(header),
  );
  const own = new Map<"id" | "origin" | "expect", number>();
  const facts = new Map<string, number>();
  const evidence = new Map<string, number>();
  const ignored = new Map<string, number>();
  const expected = new Map<string, number>();
  const items = new Map<number, string>();
  const refuseAt = (index: number, problem: Problem): Failure =>
    refuseSheet("HEADER", problem, locateCell(origin, row, index));

  for (const [index, wide] of meanings.entries()) {
    const header = headers[index] ?? "";
    const meaning = narrow(wide, meanings);
    const fault = meaningFault(header, meaning, names);
    if (fault) return refuseAt(index, fault);
    if (meaning.role === "item") items.set(index, meaning.pointer);
    const name = nameOf(meaning);
    const byRole: Partial<Record<Meaning["role"], Map<string, number>>> = { fact: facts, evidence, expected };
    const columns: Map<string, number> = name === undefined ? ignored : (byRole[meaning.role] ?? own);
    const earlier = columns.get(name ?? header);
    if (earlier !== undefined) {
      const message = `the column ${quote(name ?? header)} is repeated, as ${columnLetters(earlier)} and ${columnLetters(index)}`;
      return refuseAt(index, { message, hint: "remove or rename one of them" });
    }
    if (header !== "") columns.set(name ?? header, index);
  }
  for (const [pointer, index] of facts) {
    // A list may have a column beside those of its items, in which `[]` says that it has none.
    const isItem = !names.pointers.includes(pointer);
    const outer = isItem ? undefined : [...facts.keys()].find((other) => isAncestor(other, pointer));
    if (outer === undefined) continue;
    return refuseAt(index, {
      message: `${quote(pointer)} is part of ${quote(outer)}`,
      hint: "keep one of the columns",
    });
  }
  if (facts.size + evidence.size + items.size === 0 && names.pointers.length > 0) {
    return refuseAt(0, { message: "no column names a fact that the pack reads", hint: describeNames(names) });
  }
  const given = [...facts.keys(), ...items.values()];
  const missing = names.pointers.filter(
    (path) => !facts.has(path) && !given.some((other) => isAncestor(other, path) || isAncestor(path, other)),
  );
  const layout = { headers, own, facts, evidence, expected, items };
  const notes = notesOn([...ignored.keys()], missing, layout, names);
  return ok({ ...layout, notes: notes.map((note) => `${origin.file}: ${note}`) });
}
