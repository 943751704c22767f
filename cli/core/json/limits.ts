export interface JsonLimits {
  /** Nested containers. */
  readonly depth: number;
  /** Values: containers count and member names do not. */
  readonly nodes: number;
  /** UTF-8 bytes of a decoded string, a member name or a number token. */
  readonly tokenBytes: number;
  /** For a file shaped `{cases: [row]}`: the most rows. `depth` and `nodes` then apply to each row. */
  readonly rows?: number;
}

export const MIB = 2 ** 20;
export const JSON_LIMITS: JsonLimits = { depth: 128, nodes: 250_000, tokenBytes: MIB };

/** The containers that are open around a row. */
export const ROW_DEPTH = 2;

/** Bytes of a pack, a facts document or an evidence document. */
export const DOCUMENT_BYTES = 10 * MIB;
