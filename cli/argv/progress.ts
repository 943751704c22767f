import { abbreviate, sanitize } from "../core/diagnostic/text.ts";
import type { Stream } from "../host/terminal.ts";

const QUIET_MS = 500;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\u001b[K";

export interface Progress {
  show(done: number, total: number | undefined, label: string): void;
  clear(): void;
}

/** One line on a terminal, drawn only once a run has lasted long enough to wonder about. */
export function progressOn(stream: Stream): Progress {
  let due = performance.now() + QUIET_MS;
  let drawn = false;
  return {
    show(done, total, label) {
      if (performance.now() < due) return;
      due = performance.now() + REDRAW_MS;
      if (!stream.isTerminal) return;
      stream.write(
        `${CLEAR_LINE}[${total === undefined ? done : `${Math.floor(done)}/${total}`}] ${sanitize(abbreviate(label, 60))}`,
      );
      drawn = true;
    },
    clear() {
      if (drawn) stream.write(CLEAR_LINE);
    },
  };
}
