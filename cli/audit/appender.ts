import { setImmediate, setTimeout } from "node:timers/promises";
import { EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { MIB } from "../core/json/limits.ts";
import type { Source } from "../core/json/source.ts";
import { type AppendOptions, appending, oversizedRecord, type Stored } from "./append.ts";
import { writeInBackground } from "./durable.ts";
import { attemptWrite } from "./fault.ts";
import { retryDelay, tryLock } from "./process-lock.ts";
import type { TrailPlace } from "./project-trail.ts";
import type { Signing } from "./sidecar.ts";
import { lockPathOf } from "./trail-file.ts";

const MOST_QUEUED_RECORDS = 16_384;
const MOST_QUEUED_TEXT = 64 * MIB;

/** A group is hashed and signed in one go, so its size bounds how long the event loop is held. */
const MOST_GROUP_RECORDS = 512;
const MOST_GROUP_TEXT = 4 * MIB;

/** A busy appender would hold the lock nearly always. It stands back this often, for longer than others wait to retry. */
const BUSY_MILLISECONDS = 200;
const STAND_BACK_MILLISECONDS = 2;

export interface AppenderOptions {
  /** True unless given. */
  readonly chain?: boolean;
  readonly signing?: Signing | undefined;
  /** The members that say who repaired a torn last line: `surface` and `tool`. */
  readonly repairer: object;
  /** Told of each repair, in a sentence for the operator. */
  readonly onRepair?: ((note: string) => void) | undefined;
  /** The number of waiting records past which a call is refused with `AUDIT-QUEUE-FULL`. */
  readonly mostQueued?: number;
}

interface Call {
  readonly records: readonly string[];
  readonly sources: readonly Source[];
  readonly length: number;
  readonly resolve: (stored: Result<Stored>) => void;
  readonly reject: (bug: unknown) => void;
}

/**
 * Appends for many callers at once, without blocking the event loop. The calls that arrive during one write share the
 * next write and sync. It holds no file and no timer while it is idle, so it needs no closing.
 */
export class Appender {
  private readonly place: TrailPlace;
  private readonly options: AppenderOptions;
  private readonly queue: Call[] = [];
  private queuedRecords = 0;
  private queuedText = 0;
  private running: Promise<void> | undefined;

  constructor(place: TrailPlace, options: AppenderOptions) {
    this.place = place;
    this.options = options;
  }

  /** Records that were handed over and have no answer yet. */
  get queued(): number {
    return this.queuedRecords;
  }

  /** Settles once these records are on disk, side by side. `last` is then the position of the last of them. */
  append(records: readonly string[], sources: readonly Source[] = []): Promise<Result<Stored>> {
    const length = records.reduce((sum, record) => sum + record.length, 0);
    const refusal = oversizedRecord("the trail", records) ?? this.overload(records.length, length);
    if (refusal) return Promise.resolve(refusal);
    if (records.length === 0) return Promise.resolve(ok({ last: undefined, warnings: [] }));
    this.queuedRecords += records.length;
    this.queuedText += length;
    this.running ??= this.run();
    return new Promise((resolve, reject) => this.queue.push({ records, sources, length, resolve, reject }));
  }

  /** Settles once every call has its answer. */
  async drain(): Promise<void> {
    while (this.running) await this.running;
  }

  /** An empty queue takes a call of any size, which could otherwise never be recorded. */
  private overload(records: number, length: number): Result<never> | undefined {
    const { mostQueued = MOST_QUEUED_RECORDS } = this.options;
    const fits = this.queuedRecords + records <= mostQueued && this.queuedText + length <= MOST_QUEUED_TEXT;
    if (fits || this.queuedRecords === 0) return undefined;
    const message = "too many decisions are waiting to be recorded";
    return refuse("AUDIT-QUEUE-FULL", EXIT.io, message, { hint: "try again in a moment" });
  }

  private async run(): Promise<void> {
    let busySince = performance.now();
    do {
      // The requests that have already arrived get to join the group.
      await setImmediate();
      await this.writeGroup();
      if (this.queue.length > 0 && performance.now() - busySince > BUSY_MILLISECONDS) {
        await setTimeout(STAND_BACK_MILLISECONDS);
        busySince = performance.now();
      }
    } while (this.queue.length > 0);
    this.running = undefined;
  }

  private takeGroup(): Call[] {
    let calls = 0;
    let records = 0;
    let text = 0;
    for (const call of this.queue) {
      records += call.records.length;
      text += call.length;
      if (calls > 0 && (records > MOST_GROUP_RECORDS || text > MOST_GROUP_TEXT)) break;
      calls++;
    }
    return this.queue.splice(0, calls);
  }

  private async writeGroup(): Promise<void> {
    const group = this.takeGroup();
    try {
      answer(group, await this.store(group));
    } catch (bug) {
      for (const { reject } of group) reject(bug);
    } finally {
      for (const { records, length } of group) {
        this.queuedRecords -= records.length;
        this.queuedText -= length;
      }
    }
  }

  private async store(group: Call[]): Promise<Result<Stored>> {
    const { chain = true, signing, repairer, onRepair } = this.options;
    const records = group.flatMap((call) => call.records);
    const sources = [...new Set(group.flatMap((call) => call.sources))];
    const options: AppendOptions = { chain, signing, repairer, sources };
    const since = performance.now();
    for (;;) {
      const turn = this.tryTurn(records, options);
      if (!turn.ok) return turn;
      const { name, writing } = turn.value;
      if (writing) {
        const stored = await writing;
        const line = stored.ok ? stored.value.repaired?.line : undefined;
        if (line) onRepair?.(`line ${line} of ${name} was torn: it is kept, and line ${line + 1} marks the gap`);
        return stored;
      }
      const delay = attemptWrite(name, () => retryDelay(since));
      if (!delay.ok) {
        // Those behind would each wait as long again.
        for (const call of this.queue.splice(0)) group.push(call);
        return delay;
      }
      await setTimeout(delay.value);
    }
  }

  /** Starts the write if the lock is free. */
  private tryTurn(records: readonly string[], options: AppendOptions): Result<Turn> {
    return this.place((file): Result<Turn> => {
      const lock = attemptWrite(file.name, () => tryLock(lockPathOf(file)));
      if (!lock.ok) return lock;
      if (typeof lock.value === "string") return ok({ name: file.name });
      return ok({ name: file.name, writing: writeInBackground(appending(file, lock.value, records, options)) });
    });
  }
}

interface Turn {
  readonly name: string;
  readonly writing?: Promise<Result<Stored>>;
}

/** Gives each call the position of its own last record. */
function answer(group: readonly Call[], stored: Result<Stored>): void {
  let after = group.reduce((sum, call) => sum + call.records.length, 0);
  for (const { records, resolve } of group) {
    after -= records.length;
    if (!stored.ok) {
      resolve(stored);
      continue;
    }
    const { last, warnings } = stored.value;
    resolve(ok({ last: last && { trail: last.trail, sequence: last.sequence - after }, warnings }));
  }
}
