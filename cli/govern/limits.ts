import { MIB } from "../core/json/limits.ts";
import type { Reading } from "../protocol/jsonrpc/message.ts";

const SECOND = 1000;
const MINUTE = 60 * SECOND;

export const LIMITS = {
  /** Unless configured. A 10 MiB image is 13.4 MiB as Base64, and servers repeat it in `structuredContent`. */
  messageBytes: 32 * MIB,
  largestMessageBytes: 64 * MIB,
  messageValues: 4 * MIB,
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
  callersWithOwnServers: 100,
  ownServersIdleMs: 30 * MINUTE,
  subscriptionsPerCaller: 1000,
  inputRounds: 16,
  requestStateMs: 60 * MINUTE,
  holdMs: 60 * MINUTE,
  approvalMs: 15 * MINUTE,
  /** How long a timed counter remembers, so that a window which is made longer still sees earlier calls. */
  historyMs: 31 * 24 * 60 * MINUTE,
  onHoldMs: 30 * SECOND,
  proofMs: 60 * SECOND,
} as const;

/** A message's size is the only bound on its strings. */
export function messagesOf(bytes: number): Reading {
  return { lineBytes: bytes, json: { depth: LIMITS.depth, nodes: LIMITS.messageValues, tokenBytes: bytes } };
}

export const MESSAGES = messagesOf(LIMITS.messageBytes);

/** For pins, holds and log records, which wrap parts of messages. */
export const STORED = { depth: 2 * LIMITS.depth, nodes: 32 * MIB, tokenBytes: 128 * MIB };
export const STORED_BYTES = 128 * MIB;
