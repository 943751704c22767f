const NEWLINE = 0x0a;
export const EDGE_BYTES = 256;

/** All that is kept of a line that passed the limit. */
export interface Oversized {
  readonly head: Uint8Array;
  readonly tail: Uint8Array;
}

export interface LineSplitter {
  push(chunk: Uint8Array): void;
  /** A last line without a newline still counts. */
  end(): void;
}

/** Cuts bytes into lines, and never holds more than `limit` of them however long a line is. */
export function lineSplitter(limit: number, onLine: (line: Uint8Array | Oversized) => void): LineSplitter {
  let parts: Uint8Array[] = [];
  let length = 0;
  let head: Uint8Array | undefined;

  function keep(part: Uint8Array): void {
    parts.push(part);
    length += part.length;
    if (length <= limit) return;
    head ??= Buffer.concat(parts, Math.min(length, EDGE_BYTES));
    parts = [Buffer.from(Buffer.concat(parts.slice(-EDGE_BYTES)).subarray(-EDGE_BYTES))];
  }

  function finish(): void {
    const bytes = (parts.length === 1 && parts[0]) || Buffer.concat(parts);
    const line = head ? { head, tail: bytes } : bytes;
    parts = [];
    length = 0;
    head = undefined;
    onLine(line);
  }

  return {
    push(chunk) {
      let from = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
        keep(chunk.subarray(from, end));
        finish();
        from = end + 1;
      }
      if (from < chunk.length) keep(chunk.subarray(from));
    },
    end() {
      if (length > 0) finish();
    },
  };
}
