import type { Readable } from "node:stream";
import { lineSplitter } from "./lines.ts";
import { type Inbound, type Reading, readMessage } from "./message.ts";

/** Hands on each message of a stream, with its size in bytes. Resolves when the stream ends, fails or is destroyed. */
export function listen(
  input: Readable,
  reading: Reading,
  receive: (inbound: Inbound, bytes: number) => void,
): Promise<void> {
  const lines = lineSplitter(reading.lineBytes, (line) => {
    const inbound = readMessage(line, reading);
    if (inbound) receive(inbound, line instanceof Uint8Array ? line.length : 0);
  });
  return new Promise((resolve) => {
    input.on("data", lines.push);
    input.once("end", () => resolve(lines.end()));
    input.once("close", () => resolve());
    input.on("error", () => resolve());
  });
}
