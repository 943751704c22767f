import { fstatSync, statSync, writeSync } from "node:fs";
import type { Result } from "../core/diagnostic/result.ts";
import type { Source } from "../core/json/source.ts";
import { readAll, readSome } from "./read-file.ts";
import { describeSystemError, errorCode, pause } from "./system-error.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Surroundings {
  readonly cwd: string;
  readonly env: Environment;
}

export interface Stream {
  /** Writes all of it before returning, so that nothing is cut short at exit. Stdout throws `OutputError`. */
  write(text: string | Uint8Array): void;
  readonly isTerminal: boolean;
}

/** All that the command line knows of the process. */
export interface Terminal extends Surroundings {
  readonly stdout: Stream;
  readonly stderr: Stream;
  readStdin(limit: number): Result<Source>;
  /** One read of stdin. Zero means the end. */
  readSomeStdin(buffer: Uint8Array): number;
}

/** The process has lost something that it works with. That is an I/O failure, and no fault of jpack's. */
export class ProcessError extends Error {}
export class OutputError extends ProcessError {}

function workingFolder(): string {
  try {
    return process.cwd();
  } catch (error) {
    const cause = errorCode(error) === "ENOENT" ? "it has been removed" : describeSystemError(error);
    throw new ProcessError(`cannot use the working folder: ${cause}`);
  }
}

function isTerminal(descriptor: number): boolean {
  // Touching process.stdout costs start-up time, which a pipe, a file or /dev/null need not pay.
  const stats = process.platform === "win32" ? undefined : fstatSync(descriptor);
  if (stats && (!stats.isCharacterDevice() || stats.rdev === statSync("/dev/null", { throwIfNoEntry: false })?.rdev))
    return false;
  return (descriptor === 1 ? process.stdout : process.stderr).isTTY === true;
}

function streamFor(descriptor: number): Stream {
  return {
    get isTerminal() {
      return isTerminal(descriptor);
    },
    write(text) {
      const bytes = typeof text === "string" ? Buffer.from(text) : text;
      for (let written = 0; written < bytes.length; ) {
        try {
          written += writeSync(descriptor, bytes, written);
        } catch (error) {
          if (errorCode(error) === "EAGAIN") pause();
          // A remark that cannot be shown changes neither the answer nor the exit status.
          else if (descriptor === 2) return;
          else throw new OutputError(describeSystemError(error));
        }
      }
    },
  };
}

export function processTerminal(): Terminal {
  return {
    get cwd() {
      return workingFolder();
    },
    env: process.env,
    stdout: streamFor(1),
    stderr: streamFor(2),
    readStdin: (limit) => readAll(0, "<stdin>", limit),
    readSomeStdin: (buffer) => readSome(0, buffer),
  };
}

export function wantsColour({ env }: Terminal, stream: Stream): boolean {
  return !env.NO_COLOR && env.TERM !== "dumb" && stream.isTerminal;
}
