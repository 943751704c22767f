import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  type RequestId,
  SUBSCRIPTION_ID_META_KEY as SUBSCRIPTION,
  type Transport,
} from "@modelcontextprotocol/server";
import { stringify } from "../../core/json/stringify.ts";
import { member } from "../../core/json/value.ts";
import { type Call, type Id, type Inbound, isId, RPC } from "./message.ts";

export const CANCELLED = "notifications/cancelled";

/** A request that has not been answered yet. */
export interface Pending extends Call {
  readonly id: Id;
  /** Set it to have the answer dropped. */
  silent: boolean;
  /** JSON text to go into the result as this member, which spares serializing a large value twice. */
  structuredContent?: string | undefined;
  /** The code for its error, where the SDK would put another. */
  errorCode?: number | undefined;
  /** Resolves once it is answered, or cancelled through `accept`. */
  readonly settled: Promise<void>;
}

/** Whether `inbound` cancels the request with this id. */
export function cancels(inbound: Inbound, id: Id): boolean {
  if (inbound.kind !== "notification" || inbound.method !== CANCELLED) return false;
  const target = member(inbound.params, "requestId");
  return isId(target) && (target === id || (typeof target === "object" && stringify(target) === stringify(id)));
}

/**
 * The SDK's end of a stream of lines. The SDK sees every request under a number of ours, so an id that is too large
 * for it, or in use twice, comes back as it was written. Numbers in what it sends stay exact.
 */
export class LineTransport implements Transport {
  onclose?: (() => void) | undefined;
  onerror?: ((error: Error) => void) | undefined;
  onmessage?: ((message: JSONRPCMessage) => void) | undefined;
  private readonly write: (line: string) => void;
  private readonly open = new Map<RequestId, Pending & { readonly settle: () => void }>();
  private requests = 0;

  constructor(write: (line: string) => void) {
    this.write = write;
  }

  async start(): Promise<void> {}

  async close(): Promise<void> {
    for (const alias of this.open.keys()) this.settle(alias);
    this.onclose?.();
  }

  /** The request behind the id that a handler was given, unless it has been cancelled. */
  pending(alias: RequestId): Pending | undefined {
    return this.open.get(alias);
  }

  /** Resolves once every request so far is answered or cancelled. */
  async drained(): Promise<void> {
    await Promise.all([...this.open.values()].map((request) => !isSubscription(request) && request.settled));
  }

  /** Answers a fault, and gives anything else to the SDK. */
  accept(inbound: Inbound & { readonly data?: object }): Pending | undefined {
    if (inbound.kind === "request") return this.request(inbound);
    if (inbound.kind === "fault") this.refuse(inbound.id, inbound.code, inbound.message, inbound.data);
    else if (inbound.kind === "response") this.deliver(inbound.message);
    else if (inbound.method !== CANCELLED) this.deliver(envelopeOf(inbound));
    else {
      for (const [alias, { id }] of this.open) {
        if (!cancels(inbound, id)) continue;
        this.settle(alias);
        this.deliver({ jsonrpc: "2.0", method: CANCELLED, params: { ...inbound.params, requestId: alias } });
      }
    }
    return undefined;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) return this.emit({ ...message, params: this.withOwnSubscription(message.params) });
    const alias = message.id ?? "";
    const request = this.open.get(alias);
    try {
      if (request === undefined || request.silent) return;
      if ("error" in message)
        return this.emit({
          jsonrpc: "2.0",
          id: request.id,
          error: { ...message.error, code: request.errorCode ?? message.error.code },
        });
      const { id, structuredContent: structured } = request;
      const result = stringify(this.withOwnSubscription(message.result));
      const whole = structured ? `${result.slice(0, -1)},"structuredContent":${structured}}` : result;
      this.write(`{"jsonrpc":"2.0","id":${stringify(id)},"result":${whole}}\n`);
    } finally {
      this.settle(alias);
    }
  }

  private request({ id, ...call }: Call & { readonly id: Id }): Pending | undefined {
    const alias = ++this.requests;
    const message = { ...envelopeOf(call), id: alias };
    // The SDK would drop such a request without a word.
    if (call.params?._meta !== undefined && !isJSONRPCRequest(message)) {
      this.refuse(id, RPC.params, "`_meta` must be an object, and its `progressToken` a string or a small integer");
      return undefined;
    }
    let settle = (): void => {};
    const settled = new Promise<void>((resolve) => {
      settle = resolve;
    });
    const request = { ...call, id, silent: false, settled, settle };
    this.open.set(alias, request);
    this.deliver(message);
    return request;
  }

  private withOwnSubscription<T extends { readonly _meta?: object | undefined }>(body: T | undefined): T | undefined {
    const meta = body?._meta;
    const request = meta && SUBSCRIPTION in meta ? this.open.get(Number(meta[SUBSCRIPTION])) : undefined;
    return body && request ? { ...body, _meta: { ...meta, [SUBSCRIPTION]: request.id } } : body;
  }

  private settle(alias: RequestId): void {
    this.open.get(alias)?.settle();
    this.open.delete(alias);
  }

  private deliver(message: object): void {
    this.onmessage?.(message as JSONRPCMessage);
  }

  private refuse(id: Id | null, code: number, message: string, data?: object): void {
    this.emit({ jsonrpc: "2.0", id, error: { code, message, data } });
  }

  private emit(message: object): void {
    this.write(`${stringify(message)}\n`);
  }
}

/** A subscription is answered only when it ends, so nothing may wait for it. */
export function isSubscription({ method }: Call): boolean {
  return method === "subscriptions/listen";
}

function envelopeOf({ method, params }: Call): object {
  return params === undefined ? { jsonrpc: "2.0", method } : { jsonrpc: "2.0", method, params };
}
