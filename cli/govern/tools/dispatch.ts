import type { Failure, Result } from "../../core/diagnostic/result.ts";
import type { Json, JsonObject } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import { RELAYED_METHODS, relayedKind } from "../setup/relayed.ts";
import type { Tool } from "../setup/setup.ts";
import type { Kind } from "../setup/shape.ts";

export interface RpcError {
  readonly code: number;
  readonly message: string;
  readonly data?: Json | undefined;
}

/** What a tool said, as it said it. */
export type Reply = { readonly result: JsonObject } | { readonly error: RpcError };

/** What is sent to a server. */
export interface Outbound {
  readonly method: string;
  readonly params: JsonObject;
  /** A tool's, which may ask for arguments to be mirrored in headers. */
  readonly inputSchema?: Json | undefined;
}

export function requestFor(tool: Tool, definition: JsonObject, given: JsonObject): Outbound {
  const kind = relayedKind(tool.name);
  if (kind) return { method: RELAYED_METHODS[kind], params: given };
  const { name = null, inputSchema } = definition;
  return { method: "tools/call", params: { name, arguments: given }, inputSchema };
}

/** A request or a notice. */
export type Message = {
  readonly method: string;
  readonly params?: JsonObject;
};

/** The requests that a server may make of a client. */
export const INPUT_KINDS: ReadonlyMap<string, Kind> = new Map([
  ["elicitation/create", "elicitation"],
  ["sampling/createMessage", "sampling"],
  ["roots/list", "roots"],
]);

const LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

/** False if there is no threshold. */
export function isAsSevere(level: string, threshold: string | undefined): boolean {
  return threshold !== undefined && LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(threshold);
}

/** A client, as a server may reach it. */
export interface Peer {
  readonly subject: string | null;
  readonly capabilities: JsonObject;
  /** The least severe log message that it wants. */
  readonly logLevel: string | undefined;
  ask(request: Message, signal: AbortSignal): Promise<Reply>;
  notify(notice: Message): void;
}

/** One running server. `owner` is a subject if the server is `perCaller`, and else null, as the stdio caller's is. */
export interface Instance {
  readonly name: string;
  readonly owner: string | null;
}

/** Takes what servers send unasked. `during` is the client whose call the server is working on, if that is certain. */
export interface ServerListener {
  ask(from: Instance, request: Message, during: Peer | undefined, signal: AbortSignal): Promise<Reply>;
  notify(from: Instance, notice: Message, during: Peer | undefined): void;
  /** The resources to subscribe to again after a reconnection. */
  watched(instance: Instance): readonly string[];
}

/** What of one server is relayed, and to whom. A command that only lists tools has no listener. */
export interface Exposure {
  readonly instance: Instance;
  readonly kinds: readonly Kind[];
  readonly listener: ServerListener | undefined;
}

export type Trace = {
  readonly traceparent: string;
  readonly tracestate?: string;
};

export interface Dispatch {
  readonly peer?: Peer | undefined;
  readonly trace?: Trace | undefined;
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
  readonly onProgress?: ((progress: object) => void) | undefined;
}

/** A call that is ready to be sent, once. A failure means that no reply came. */
export type Send = (dispatch: Dispatch) => Promise<Result<Reply>>;

export function interrupted({ signal, timeoutMs }: Dispatch): Failure {
  return signal.aborted
    ? deny("CANCELLED", "the call was cancelled while it ran")
    : deny("TIMEOUT", `the tool did not answer within ${timeoutMs} ms`);
}
