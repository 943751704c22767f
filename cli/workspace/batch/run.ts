import { EXIT, type Failure, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { count } from "../../core/diagnostic/text.ts";
import type { LineSkimmer } from "../../core/evaluate/skim-line.ts";
import { MIB } from "../../core/json/limits.ts";
import { byteOrderMark } from "../../core/json/source.ts";
import type { Pack } from "../../core/pack/pack.ts";
import { foreignFormat, isSpreadsheet, isZip } from "../../core/sheet/file-kind.ts";
import type { Decider } from "../decide.ts";
import type { Recorded } from "../recorder.ts";
import type { Workspace } from "../workspace.ts";
import type { OutcomeGate } from "./gate.ts";
import { type Given, type Item, type ItemLayout, type ItemReader, type ItemResult, onLine } from "./item.ts";
import { JsonLinesReader, type LineOptions } from "./json-lines.ts";
import { type BatchSource, openSource, type ReadSome } from "./source.ts";

const OPENING_BYTES = 2 ** 16;
const OPENS_ITEM = /(?:^|\n)[ \t]*\{[ \t]*"/;

async function kindOf(head: Buffer, name: string, { subjects }: ItemLayout): Promise<"lines" | "sheet" | undefined> {
  if (isZip(head) || foreignFormat(head)) return "sheet";
  const text = new TextDecoder((byteOrderMark(head) ?? "utf-8") as "utf-8").decode(head);
  const item = OPENS_ITEM.exec(text)?.index;
  if (item === 0) return "lines";
  // Without a mark, UTF-16 shows here as its letters with a NUL beside each.
  const above = text.slice(0, item ?? Math.max(0, text.lastIndexOf("\n"), text.lastIndexOf("\r"))).replaceAll("\0", "");
  if (above.trim() !== "" && (await import("./sheet-items.ts")).hasHeader(above, subjects)) return "sheet";
  return item === undefined || isSpreadsheet(name) ? undefined : "lines";
}

/** Reads until the content shows which format it is in; failing that, the name decides. `head` is what was read. */
async function chooseReader(
  source: BatchSource,
  layout: ItemLayout,
  options: LineOptions,
): Promise<Result<{ reader: ItemReader; head: Buffer }>> {
  let head = Buffer.alloc(0);
  let kind: "lines" | "sheet" | undefined;
  while (kind === undefined) {
    const chunk = source.read();
    if (!chunk.ok) return chunk;
    head = Buffer.concat([head, chunk.value]);
    kind = await kindOf(head, source.name, layout);
    if (chunk.value.length === 0 || head.length >= OPENING_BYTES)
      kind ??= isSpreadsheet(source.name) ? "sheet" : "lines";
  }
  if (kind === "lines")
    return ok({ reader: new JsonLinesReader(source.name, head, layout.takesInputs, options), head });
  const { sheetReader } = await import("./sheet-items.ts");
  return ok({ reader: sheetReader(source.name, layout), head });
}

export interface Decided extends Omit<ItemResult, "item"> {
  /** They must be stored before the decision is released. */
  readonly records?: readonly string[];
}

/** A pack or a graph, ready to decide the items of a batch. */
export interface BatchDecider extends ItemLayout {
  readonly decider: Decider;
  /** The pack whose disposition and outputs are the answer. */
  readonly result: Pack;
  /** Given where a line's bare decision is all that is wanted of it. */
  readonly skimmer: LineSkimmer | undefined;
  /** Whether a record keeps facts and evidence as they were spelled. */
  readonly keepsSpelling: boolean;
  decide(given: Given, ref: string | undefined): Decided;
}

/** What opening a batch's decider takes. */
export interface BatchTerms {
  readonly rehearsal: boolean;
  readonly supportedExtensions: readonly string[];
  readonly wantsReports: boolean;
  readonly gate: OutcomeGate | undefined;
}

const GROUP_ITEMS = 256;
const GROUP_BYTES = 32 * MIB;

/** Decides items, and releases each group of them once its records are on disk. A failure is the trail's. */
type DecideItems = (items: readonly Item[], release: (group: readonly ItemResult[]) => void) => Failure | undefined;

type Pending = ItemResult & Decided;

function decideItem({ decide }: BatchDecider, item: Item, file: string): Pending {
  if (!item.inputs.ok) return { item, decision: item.inputs };
  const given = item.inputs.value;
  if ("disposition" in given) return { item, decision: { ok: true, value: given } };
  const decided = decide(given, item.id);
  return decided.decision.ok ? { item, ...decided } : { item, decision: onLine(decided.decision, file, item.line) };
}

/** The group's records are in the order of its items, and an item's place is that of its last. */
function withRecords(group: readonly Pending[], records: number, { record: last, diagnostics }: Recorded) {
  let later = records;
  return group.map((result): ItemResult => {
    if (!result.report || !result.records?.length) return result;
    later -= result.records.length;
    const report = { ...result.report, record: last && { ...last, sequence: last.sequence - later }, diagnostics };
    return { ...result, report };
  });
}

function itemsDecider(batchDecider: BatchDecider, file: string, receiver: Receiver): DecideItems {
  const { decider } = batchDecider;
  if (!decider.isRecorded)
    return (items, release) => void release(items.map((item) => decideItem(batchDecider, item, file)));
  const warned = new Set<string>();
  return (items, release) => {
    let group: Pending[] = [];
    let pending: string[] = [];
    let bytes = 0;
    function flush(): Failure | undefined {
      const stored = decider.store(pending);
      if (!stored.ok) return stored;
      for (const { message } of stored.value.diagnostics ?? []) {
        if (!warned.has(message) && !receiver.wantsReports) receiver.note([message]);
        warned.add(message);
      }
      release(withRecords(group, pending.length, stored.value));
      group = [];
      pending = [];
      bytes = 0;
      return undefined;
    }
    for (const item of items) {
      const result = decideItem(batchDecider, item, file);
      const { records = [] } = result;
      const size = records.reduce((sum, record) => sum + Buffer.byteLength(record), 0);
      const isFull = group.length === GROUP_ITEMS || (bytes > 0 && bytes + size > GROUP_BYTES);
      const failure = isFull ? flush() : undefined;
      if (failure) return failure;
      group.push(result);
      pending.push(...records);
      bytes += size;
    }
    return flush();
  };
}

export interface Batch {
  /** `-` is stdin. */
  readonly path: string;
  readonly readStdin: ReadSome;
  readonly maxItems: number | undefined;
  readonly gate: OutcomeGate | undefined;
}

/** Takes a batch's results in order, as they become ready. */
export interface Receiver {
  readonly wantsReports: boolean;
  note(notes: readonly string[]): void;
  /** Called once, before any result, with the columns that items bring with them and the names of the outputs. */
  begin(columns: readonly string[], outputs: readonly string[]): void;
  take(group: readonly ItemResult[]): void;
}

interface Stream {
  readonly source: BatchSource;
  readonly reader: ItemReader;
  /** What has been read from the source already. */
  readonly head: Uint8Array;
  readonly outputs: readonly string[];
}

/** A workbook, or a long wait for a decimal mark, makes many rows ready at once. So many are held as items. */
const SLICE_ITEMS = 256;

/** At least one slice, which may be empty. */
function* slices(items: Iterable<Item>): Generator<readonly Item[]> {
  let slice: Item[] = [];
  for (const item of items) {
    if (slice.length === SLICE_ITEMS) {
      yield slice;
      slice = [];
    }
    slice.push(item);
  }
  yield slice;
}

function tooMany(maxItems: number): Failure {
  const message = `the batch has more than ${count(maxItems, "item")}, and the rest were not decided`;
  return refuse("RESOURCE-BATCH-ITEMS", EXIT.io, message, { hint: "raise --max-items" });
}

function drain(
  { source, reader, head, outputs }: Stream,
  decideItems: DecideItems,
  batch: Batch,
  receiver: Receiver,
): Failure | undefined {
  const { gate, maxItems = Number.POSITIVE_INFINITY } = batch;
  const release = (group: readonly ItemResult[]): void => {
    if (gate) for (const { decision, item } of group) gate.add(decision, item.line, item.id);
    receiver.take(group);
  };
  let taken = 0;
  for (let chunk = head; ; ) {
    const last = chunk.length === 0;
    const ready = reader.push(chunk, last);
    if (!ready.ok) return ready;
    for (const items of slices(ready.value)) {
      receiver.note(reader.takeNotes());
      if (taken === 0 && (items.length > 0 || last)) receiver.begin(reader.columns(), outputs);
      const surplus = items[maxItems - taken];
      const unrecorded = decideItems(surplus ? items.slice(0, maxItems - taken) : items, release);
      if (unrecorded) return unrecorded;
      if (surplus) return onLine(tooMany(maxItems), source.name, surplus.line);
      taken += items.length;
    }
    if (last) return undefined;
    const next = source.read();
    if (!next.ok) return next;
    chunk = next.value;
  }
}

/** Decides every item of a batch. A failure is what stopped it; a bad item is only a result. */
export async function runBatch(
  batch: Batch,
  decider: BatchDecider,
  { cwd }: Workspace,
  receiver: Receiver,
): Promise<Failure | undefined> {
  const { path, gate, readStdin } = batch;
  const opened = await openSource(path, { cwd, readStdin, hashed: gate?.isSummarized === true });
  if (!opened.ok) return opened;
  const source = opened.value;
  try {
    const start = await chooseReader(source, decider, decider);
    if (!start.ok) return start;
    const outputs = decider.result.facts?.outputs.map(({ name }) => name) ?? [];
    return drain({ source, outputs, ...start.value }, itemsDecider(decider, source.name, receiver), batch, receiver);
  } finally {
    source.close();
    gate?.cover({ covers: "batch", path, sha256: source.sha256, readToEnd: source.sha256 !== undefined });
  }
}
