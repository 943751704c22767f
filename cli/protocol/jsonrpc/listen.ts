import type { Readable } from "node:stream";
import { lineSplitter } from "./lines.ts";
import { type Inbound, type Reading, readMessage } from "./message.ts";

/** Hands on each message of a stream, with its size in bytes. Resolves when the stream ends, fails or is destroyed. */
export function listen(
  input: Readable,
  reading: Reading,
  receive: (inbound: Inbound, bytes: number, line?: Uint8Array) => void,
  fail?: (error: unknown) => void,
): Promise<void> {
  const lines = lineSplitter(reading.lineBytes, (line) => {
    const inbound = readMessage(line, reading);
    const whole = line instanceof Uint8Array ? line : undefined;
    if (inbound) receive(inbound, whole?.length ?? 0, whole);
  });
  return new Promise((resolve) => {
    const failed = (error: unknown): void => resolve(fail?.(error));
    input.once("end", () => resolve(lines.end()));
    input.once("close", () => resolve());
    input.on("error", failed);
    try {
      input.on("data", lines.push);
    } catch (error) {
      // Bun throws here for a stdin that cannot be read, such as a folder.
      failed(error);
    }
  });
}
