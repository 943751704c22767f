import { EXIT, type Failure, refuse } from "../../core/diagnostic/result.ts";
import { count } from "../../core/diagnostic/text.ts";
import { extensionFault } from "../../core/evaluate/evaluator.ts";
import { lineSkimmer } from "../../core/evaluate/skim-line.ts";
import type { Context } from "../operation.ts";
import { choosePack, type PackChoice } from "../packs/chosen-pack.ts";
import { openDecider } from "../records/decider.ts";
import { chooseReader } from "./choose-reader.ts";
import type { Gate } from "./gate.ts";
import { type Item, type ItemReader, onLine, type Settled } from "./item.ts";
import { Settler } from "./settler.ts";
import { type BatchSource, openSource, type ReadSome } from "./source.ts";

export interface Batch extends PackChoice {
  /** `-` is stdin. */
  readonly path: string;
  readonly readStdin: ReadSome;
  readonly maxItems: number | undefined;
  readonly rehearsal: boolean;
  readonly supportedExtensions: readonly string[];
  readonly gate: Gate | undefined;
}

/** Takes a batch's results in order, as they become ready. */
export interface Receiver {
  readonly wantsReports: boolean;
  note(notes: readonly string[]): void;
  /** Called once, before any result, with the columns that items bring with them. */
  begin(columns: readonly string[]): void;
  take(group: readonly Settled[]): void;
}

interface Stream {
  readonly source: BatchSource;
  readonly reader: ItemReader;
  /** What has been read from the source already. */
  readonly head: Uint8Array;
}

/** A workbook, or a long wait for a decimal mark, makes many rows ready at once. So many are held as items. */
const SLICE_ITEMS = 2048;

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
  { source, reader, head }: Stream,
  settler: Settler,
  batch: Batch,
  receiver: Receiver,
): Failure | undefined {
  const { gate, maxItems = Number.POSITIVE_INFINITY } = batch;
  const release = (group: readonly Settled[]): void => {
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
      if (taken === 0 && (items.length > 0 || last)) receiver.begin(reader.columns());
      const surplus = items[maxItems - taken];
      const unrecorded = settler.settle(surplus ? items.slice(0, maxItems - taken) : items, release);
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
  context: Context<"audit">,
  receiver: Receiver,
): Promise<Failure | undefined> {
  const { path, gate, rehearsal, supportedExtensions } = batch;
  const chosen = choosePack(batch, context);
  if (!chosen.ok) return chosen;
  const objection = gate?.admit(chosen.value);
  if (objection) return objection;
  const decider = await openDecider(context, chosen.value, { rehearsal, supportedExtensions });
  if (!decider.ok) return decider;
  const { pack } = decider.value.evaluator;
  const unsupported = extensionFault(pack, supportedExtensions);
  if (unsupported) return unsupported;

  const { project } = chosen.value;
  const isRecorded = project?.audit !== undefined && !rehearsal;
  const inFull = receiver.wantsReports || isRecorded || project?.requireComparableFacts === true;
  const opened = await openSource(path, {
    cwd: context.cwd,
    readStdin: batch.readStdin,
    hashed: gate?.isSummarized === true,
  });
  if (!opened.ok) return opened;
  const source = opened.value;
  try {
    const skimmer = inFull ? undefined : lineSkimmer(decider.value.evaluator);
    const start = await chooseReader(source, pack, { keepsSpelling: isRecorded, skimmer });
    if (!start.ok) return start;
    const settler = new Settler(decider.value, { file: source.name, supportedExtensions, inFull });
    return drain({ source, ...start.value }, settler, batch, receiver);
  } finally {
    source.close();
    gate?.cover({ covers: "batch", path, sha256: source.sha256, readToEnd: source.sha256 !== undefined });
  }
}
