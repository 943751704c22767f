/** A place in a file. Lines and columns count from 1, columns in code points. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** Just past the last character of what stands there, where that is known. */
  readonly end?: { readonly line: number; readonly column: number };
  /** Part of the line, and the span of it to underline (in UTF-16 units). */
  readonly excerpt?: { readonly text: string; readonly start: number; readonly length: number };
}

export type Layer = "carrier" | "structural" | "semantic" | "capability" | "graph" | "operation";

export interface Diagnostic {
  readonly code: string;
  readonly codeStability: "provisional";
  readonly layer: Layer;
  readonly severity: "error";
  readonly instancePath: string;
  readonly message: string;
  readonly hint?: string;
  readonly location?: Location;
}

export interface Advice {
  readonly hint?: string | undefined;
  readonly location?: Location | undefined;
}

/** `code` is given without its `JPS-` prefix. */
export function diagnostic(layer: Layer, code: string, pointer: string, message: string, advice?: Advice): Diagnostic {
  return {
    code: `JPS-${code}`,
    codeStability: "provisional",
    layer,
    severity: "error",
    instancePath: pointer,
    message,
    ...(advice?.hint && { hint: advice.hint }),
    ...(advice?.location && { location: advice.location }),
  };
}

export function describeLocation({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}
