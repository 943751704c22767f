// What a connection's MCP revision asks of its messages, where the SDK does not see to it.
import { PROTOCOL_VERSION_META_KEY } from "@modelcontextprotocol/server";
import { displayText } from "../core/json/source.ts";
import { childrenAt, skipSpace } from "../core/json/spans.ts";
import { member } from "../core/json/value.ts";
import { type Call, type Inbound, RPC, readMessage } from "../protocol/jsonrpc/message.ts";
import { READING } from "./limits.ts";

/** From this revision on there is no handshake, and every request names its revision. */
const STATELESS = "2026-07-28";
/** The only revision that has batches. */
const BATCHING = "2025-03-26";
const UNSUPPORTED_VERSION = -32022;
const RESOURCE_NOT_FOUND = -32002;

function revisionOf({ params }: Call): unknown {
  return member(params?._meta, PROTOCOL_VERSION_META_KEY);
}

export function missingResourceCode(call: Call): number {
  return revisionOf(call) === STATELESS ? RPC.params : RESOURCE_NOT_FOUND;
}

/** Follows the messages of one connection, in the order of their arrival. */
export class Revision {
  private chosen: unknown;

  /** The SDK checks only the first request's revision. */
  check(inbound: Inbound): Inbound & { readonly data?: object } {
    if (inbound.kind !== "request") return inbound;
    const requested = revisionOf(inbound);
    if (inbound.method === "initialize" && this.chosen !== STATELESS) this.chosen = inbound.params?.protocolVersion;
    else if (requested === STATELESS) this.chosen ??= requested;
    else if (this.chosen === STATELESS && typeof requested === "string") {
      const data = { supported: [STATELESS], requested };
      return {
        kind: "fault",
        id: inbound.id,
        code: UNSUPPORTED_VERSION,
        message: "unsupported protocol version",
        data,
      };
    }
    return inbound;
  }

  /** The messages of a line that was refused only for being an array, if this revision has batches. */
  batchIn(inbound: Inbound, line: Uint8Array | undefined): Inbound[] | undefined {
    if (this.chosen !== BATCHING || !line || inbound.kind !== "fault" || inbound.code !== RPC.request) return undefined;
    const text = displayText(line);
    const start = skipSpace(text, 0);
    const spans = text[start] === "[" ? [...childrenAt(text, start, new Map()).values()] : [];
    if (spans.length === 0) return undefined;
    return spans.flatMap(({ start, end }): Inbound | Inbound[] => {
      const message = readMessage(Buffer.from(text.slice(start, end)), READING) ?? [];
      if (!("method" in message) || message.kind !== "request" || message.method !== "initialize") return message;
      return { kind: "fault", id: message.id, code: RPC.request, message: "`initialize` may not be part of a batch" };
    });
  }
}

/** Writes lines as they come, but for the answers to a batch, which leave together as one array. */
export class BatchWriter {
  private readonly writeLine: (line: string) => void;
  private answers: string[] | undefined;

  constructor(writeLine: (line: string) => void) {
    this.writeLine = writeLine;
  }

  write(line: string): void {
    if (this.answers && line.startsWith('{"jsonrpc":"2.0","id":')) this.answers.push(line.trimEnd());
    else this.writeLine(line);
  }

  begin(): void {
    this.answers = [];
  }

  end(): void {
    const { answers = [] } = this;
    this.answers = undefined;
    if (answers.length > 0) this.writeLine(`[${answers.join(",")}]\n`);
  }
}
