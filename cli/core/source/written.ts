import { type Diagnostic, diagnostic, type Location } from "../diagnostic/diagnostic.ts";
import { DIAGNOSTIC_LIMIT } from "../pack/layer-faults.ts";

/** A piece of text as its author meant it, with the way back to where it stands in the file. */
export interface Written {
  readonly text: string;
  /** The place of a span of `text`, or of all of it. */
  readonly locate: (start?: number, end?: number) => Location;
}

/** Text that we made, which stands for something that the author wrote. */
export function standingFor({ locate }: Written, text: string): Written {
  return { text, locate: () => locate() };
}

export function sliceOf({ text, locate }: Written, from: number, to: number = text.length): Written {
  return { text: text.slice(from, to), locate: (start = 0, end = to - from) => locate(from + start, from + end) };
}

export function trimmed(written: Written): Written {
  const start = written.text.length - written.text.trimStart().length;
  return sliceOf(written, start, Math.max(start, written.text.trimEnd().length));
}

export function startOfFile(file: string): Written {
  return { text: "", locate: () => ({ file, line: 1, column: 1 }) };
}

export type FaultCode = "ENCODING" | "FRONT-MATTER" | "HEADING" | "TABLE" | "CELL" | "XML" | "DMN";

/** What is wrong with an authored file, in the order in which it was found. */
export class SourceFaults {
  readonly diagnostics: Diagnostic[] = [];

  get isEmpty(): boolean {
    return this.diagnostics.length === 0;
  }

  add(code: FaultCode, at: Pick<Written, "locate">, message: string, hint?: string): undefined {
    if (this.diagnostics.length === DIAGNOSTIC_LIMIT) return;
    this.diagnostics.push(diagnostic("carrier", `SOURCE-${code}`, "", message, { hint, location: at.locate() }));
  }
}
