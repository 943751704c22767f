import type { Failure, Result } from "../../core/diagnostic/result.ts";
import type { Json, JsonObject } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import { RELAYED_METHODS, relayedKind } from "../setup/relayed.ts";
import type { Tool } from "../setup/setup.ts";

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

export interface Dispatch {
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
