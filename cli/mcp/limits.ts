import { JSON_LIMITS, MIB } from "../core/json/limits.ts";
import type { Reading } from "../protocol/jsonrpc/message.ts";

const LINE_BYTES = 16 * MIB;

/** A document sits three containers deep, and is held to its own limits when an operation reads it. */
export const READING: Reading = {
  lineBytes: LINE_BYTES,
  json: { depth: JSON_LIMITS.depth + 3, nodes: 4 * JSON_LIMITS.nodes, tokenBytes: LINE_BYTES },
};

export const REPORT_BYTES = 16 * MIB;

/** With this much waiting, reading pauses until there is room. */
export const BACKLOG = { messages: 10_000, bytes: 64 * MIB } as const;
