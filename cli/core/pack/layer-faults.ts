import { type Diagnostic, diagnostic, type Layer } from "../diagnostic/diagnostic.ts";
import { quote } from "../diagnostic/text.ts";
import type { Locator, Part } from "../json/locate.ts";
import { compareText } from "../json/order.ts";
import { pointerTo } from "../json/pointer.ts";

export const DIAGNOSTIC_LIMIT = 100;

/** A position in a document; `undefined` is the root. It becomes a pointer only if something is wrong there. */
export type Path = { readonly parent: Path; readonly token: string | number } | undefined;

export function child(parent: Path, token: string | number): Path {
  return { parent, token };
}

export function pointerOf(path: Path): string {
  return path === undefined ? "" : pointerOf(path.parent) + pointerTo([path.token]);
}

/** What a message calls the value at `path`. */
export function subject(path: Path): string {
  if (path === undefined) return "a pack";
  return typeof path.token === "string" ? quote(path.token) : `an item of ${subject(path.parent)}`;
}

export interface Wording {
  readonly message: string;
  readonly hint?: string | undefined;
  readonly part?: Part | undefined;
}

const PREFIXES = { structural: "STRUCTURE", semantic: "SEMANTIC", capability: "CAPABILITY" } as const;
type FaultLayer = Extract<Layer, keyof typeof PREFIXES>;

/** One layer's faults: distinct, capped, and worded only if they are kept. */
export class LayerFaults {
  truncated = false;
  readonly layer: FaultLayer;
  readonly #kept = new Map<string, Wording & { code: string; pointer: string }>();

  constructor(layer: FaultLayer) {
    this.layer = layer;
  }

  get isEmpty(): boolean {
    return this.#kept.size === 0;
  }

  add(code: string, path: Path, word: () => Wording): void {
    if (this.truncated) return;
    const pointer = pointerOf(path);
    const key = `${code} ${pointer}`;
    if (this.#kept.has(key)) return;
    if (this.#kept.size === DIAGNOSTIC_LIMIT) this.truncated = true;
    else this.#kept.set(key, { code, pointer, ...word() });
  }

  diagnostics(locate: Locator): Diagnostic[] {
    return [...this.#kept.values()]
      .sort((a, b) => compareText(a.pointer, b.pointer) || compareText(a.code, b.code))
      .map(({ code, pointer, message, hint, part }) => {
        const advice = { hint, location: locate(pointer, part) };
        return diagnostic(this.layer, `${PREFIXES[this.layer]}-${code}`, pointer, message, advice);
      });
  }
}
