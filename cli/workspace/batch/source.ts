import type { Hash } from "node:crypto";
import { closeSync } from "node:fs";
import { resolve } from "node:path";
import { ok, type Result, withHint } from "../../core/diagnostic/result.ts";
import { lfsFault, openRegularFile, readSome, unreadable } from "../../host/read-file.ts";
import { describeSystemError } from "../../host/system-error.ts";

/** Small enough that a chunk's items die young, and large enough that its system calls do not count. */
const CHUNK_BYTES = 2 ** 16;

export type ReadSome = (buffer: Uint8Array) => number;

export interface SourceOptions {
  readonly cwd: string;
  readonly readStdin: ReadSome;
  /** Whether `sha256` will be asked for. */
  readonly hashed: boolean;
}

/** A batch's bytes, a chunk at a time. */
export class BatchSource {
  readonly name: string;
  /** Known once a hashed source has been read to its end. */
  sha256: string | undefined;
  readonly close: () => void;
  private readonly readSome: ReadSome;
  private readonly hash: Hash | undefined;
  private started = false;
  private ended = false;

  constructor(name: string, read: ReadSome, hash: Hash | undefined, close: () => void = () => {}) {
    [this.name, this.readSome, this.close] = [name, read, close];
    this.hash = hash;
  }

  /** Whatever has arrived, in memory of its own. An empty chunk is the end. */
  read(): Result<Buffer> {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let length: number;
    try {
      length = this.ended ? 0 : this.readSome(buffer);
    } catch (error) {
      return unreadable(this.name, describeSystemError(error));
    }
    // A reader may keep the chunk, and a slow pipe must not make it keep a whole buffer for every few bytes.
    const chunk = length < CHUNK_BYTES / 2 ? Buffer.from(buffer.subarray(0, length)) : buffer.subarray(0, length);
    const pointer = this.started ? undefined : lfsFault({ name: this.name, bytes: chunk });
    if (pointer) return pointer;
    this.started = true;
    this.ended = length === 0;
    if (this.ended) this.sha256 ??= this.hash?.digest("hex");
    else this.hash?.update(chunk);
    return ok(chunk);
  }
}

export async function openSource(
  path: string,
  { cwd, readStdin, hashed }: SourceOptions,
): Promise<Result<BatchSource>> {
  const hash = hashed ? (await import("node:crypto")).createHash("sha256") : undefined;
  if (path === "-") return ok(new BatchSource("<stdin>", readStdin, hash));
  const file = openRegularFile(resolve(cwd, path), path);
  if (!file.ok) return withHint(file, path.startsWith("/dev/") ? "pipe it in, and give --batch -" : undefined);
  const { descriptor } = file.value;
  return ok(
    new BatchSource(
      path,
      (buffer) => readSome(descriptor, buffer),
      hash,
      () => closeSync(descriptor),
    ),
  );
}
