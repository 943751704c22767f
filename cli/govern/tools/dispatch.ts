import type { Failure, Result } from "../../core/diagnostic/result.ts";
import type { Json, JsonObject } from "../../core/json/value.ts";
import { deny } from "../denial.ts";

export interface RpcError {
  readonly code: number;
  readonly message: string;
  readonly data?: Json | undefined;
}

/** What a tool said, as it said it. */
export type Reply = { readonly result: JsonObject } | { readonly error: RpcError };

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
