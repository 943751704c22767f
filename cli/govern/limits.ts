import { MIB } from "../core/json/limits.ts";
import type { Reading } from "../protocol/jsonrpc/message.ts";

const SECOND = 1000;
const MINUTE = 60 * SECOND;

export const LIMITS = {
  messageBytes: 4 * MIB,
  depth: 64,
  numberDigits: 100,
  uniqueItems: 5000,
  outputBytes: MIB,
  callMs: 60 * SECOND,
  discoveryMs: 10 * SECOND,
  discoveryPages: 100,
  listWaitMs: 6 * SECOND,
  listAgeMs: 30 * SECOND,
  running: 8,
  queued: 64,
  callsPerMinute: 600,
  holdsPerCaller: 100,
  sessionsPerCaller: 100,
  holdMs: 60 * MINUTE,
  approvalMs: 15 * MINUTE,
  proofMs: 60 * SECOND,
} as const;

/** A message's size is the only bound on its strings and on the number of its values. */
export const MESSAGES: Reading = {
  lineBytes: LIMITS.messageBytes,
  json: { depth: LIMITS.depth, nodes: LIMITS.messageBytes, tokenBytes: LIMITS.messageBytes },
};

/** For pins, holds and log records, which wrap parts of messages. */
export const STORED = { depth: 2 * LIMITS.depth, nodes: 32 * MIB, tokenBytes: 32 * MIB };
export const STORED_BYTES = 32 * MIB;
