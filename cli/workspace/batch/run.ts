import { EXIT, type Failure, ok, refuse } from "../../core/diagnostic/result.ts";
import { count } from "../../core/diagnostic/text.ts";
import { admitInputs } from "../../core/evaluate/admit.ts";
import { uncomparableFacts } from "../../core/evaluate/comparable.ts";
import { extensionFault } from "../../core/evaluate/evaluator.ts";
import { lineSkimmer } from "../../core/evaluate/skim-line.ts";
import { MIB } from "../../core/json/limits.ts";
import { choosePack, type PackChoice } from "../choose.ts";
import { openPackDecider, type PackDecider } from "../decide.ts";
import { evaluationReport } from "../decision-report.ts";
import type { Recorded } from "../recorder.ts";
import type { Workspace } from "../workspace.ts";
import { chooseReader } from "./choose-reader.ts";
import type { OutcomeGate } from "./gate.ts";
import { type Item, type ItemReader, type ItemResult, onLine } from "./item.ts";
import { type BatchSource, openSource, type ReadSome } from "./source.ts";

const GROUP_ITEMS = 256;
const GROUP_BYTES = 32 * MIB;

/** Decides items, and releases each group of them once its records are on disk. A failure is the trail's. */
type DecideItems = (items: readonly Item[], release: (group: readonly ItemResult[]) => void) => Failure | undefined;

/** With the evaluator alone, where the decider allows that. */
function quickly({ evaluator }: PackDecider, file: string, supportedExtensions: readonly string[]): DecideItems {
  const { pack } = evaluator;
  function decide(item: Item): ItemResult {
    if (!item.inputs.ok) return { item, decision: item.inputs };
    const given = item.inputs.value;
    if ("disposition" in given) return { item, decision: ok(given) };
    const inputs = "facts" in given ? ok(given) : admitInputs(pack, given.offeredFacts, given.offeredEvidence);
    if (!inputs.ok) return { item, decision: onLine(inputs, file, item.line) };
    const { facts, evidence } = inputs.value;
    const decision = evaluator.decide(facts, evidence, supportedExtensions);
    if (!decision.ok) return { item, decision: onLine(decision, file, item.line) };
    return { item, decision, warnings: uncomparableFacts(pack, facts) };
  }
  return (items, release) => void release(items.map(decide));
}

/** Each item that was decided has one of the group's records, in order. */
function withRecords(group: readonly ItemResult[], records: number, { record: last, diagnostics }: Recorded) {
  let later = records;
  return group.map((result): ItemResult => {
    if (!result.report || records === 0) return result;
    later--;
    const report = { ...result.report, record: last && { ...last, sequence: last.sequence - later }, diagnostics };
    return { ...result, decision: ok(report), report };
  });
}

/** With each item's trace, its record and the project's rules. */
function inFull(decider: PackDecider, file: string, receiver: Receiver): DecideItems {
  const warned = new Set<string>();
  function decide(item: Item): ItemResult & { readonly records?: readonly string[] } {
    if (!item.inputs.ok) return { item, decision: item.inputs };
    const given = item.inputs.value;
    if ("disposition" in given) throw new Error("a line that needs a whole evaluation was skimmed");
    const decided = decider.decide(given, { ref: item.id });
    if (!decided.ok) return { item, decision: onLine(decided, file, item.line) };
    const report = evaluationReport(decider, decided.value);
    return { item, decision: ok(report), report, warnings: report.warnings, records: decided.value.records };
  }
  return (items, release) => {
    let group: ItemResult[] = [];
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
      const result = decide(item);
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

export interface Batch extends PackChoice {
  /** `-` is stdin. */
  readonly path: string;
  readonly readStdin: ReadSome;
  readonly maxItems: number | undefined;
  readonly rehearsal: boolean;
  readonly supportedExtensions: readonly string[];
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
  workspace: Workspace<"audit">,
  receiver: Receiver,
): Promise<Failure | undefined> {
  const { path, gate, rehearsal, supportedExtensions } = batch;
  const chosen = await choosePack(batch, workspace);
  if (!chosen.ok) return chosen;
  const objection = gate?.admit(chosen.value);
  if (objection) return objection;
  const decider = await openPackDecider(workspace, chosen.value, { rehearsal, supportedExtensions });
  if (!decider.ok) return decider;
  const { pack } = decider.value.evaluator;
  const unsupported = extensionFault(pack, supportedExtensions);
  if (unsupported) return unsupported;

  const { evaluator, isRecorded, allowsFastPath } = decider.value;
  const isQuick = allowsFastPath && !receiver.wantsReports;
  const opened = await openSource(path, {
    cwd: workspace.cwd,
    readStdin: batch.readStdin,
    hashed: gate?.isSummarized === true,
  });
  if (!opened.ok) return opened;
  const source = opened.value;
  try {
    const skimmer = isQuick ? lineSkimmer(evaluator) : undefined;
    const start = await chooseReader(source, pack, { keepsSpelling: isRecorded, skimmer });
    if (!start.ok) return start;
    const decideItems = isQuick
      ? quickly(decider.value, source.name, supportedExtensions)
      : inFull(decider.value, source.name, receiver);
    const outputs = pack.facts?.outputs.map(({ name }) => name) ?? [];
    return drain({ source, outputs, ...start.value }, decideItems, batch, receiver);
  } finally {
    source.close();
    gate?.cover({ covers: "batch", path, sha256: source.sha256, readToEnd: source.sha256 !== undefined });
  }
}
