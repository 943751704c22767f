// Under 2026-07-28 a client is never sent a request. It gets the result `input_required`, and repeats its own request
// with the answers and our `requestState`. The call stays running meanwhile, so it is judged and sent only once.
import { isObject, type Json, type JsonObject, member } from "../../core/json/value.ts";
import { RPC } from "../../protocol/jsonrpc/message.ts";
import { LIMITS } from "../limits.ts";
import type { Message, Reply } from "../tools/dispatch.ts";

const UNANSWERED: Reply = { error: { code: RPC.internal, message: "the client did not answer" } };

/** One request of the client's. */
export interface Round {
  readonly signal: AbortSignal;
  notify(notice: Message): void;
}

interface Question {
  readonly request: Message;
  answer(reply: Reply): void;
}

/** A call that may take several rounds. */
export class Conversation {
  /** Absent while the client has been asked and has not come back. */
  round: Round | undefined;
  private readonly controller = new AbortController();
  private readonly questions = new Map<string, Question>();
  private asked = 0;
  private reply: Reply | undefined;
  private wake = (): void => {};

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  ask(request: Message, signal: AbortSignal): Promise<Reply> {
    if (this.reply || signal.aborted) return Promise.resolve(UNANSWERED);
    return new Promise((resolve) => {
      const key = String(++this.asked);
      const answer = (reply: Reply): void => {
        this.questions.delete(key);
        resolve(reply);
      };
      this.questions.set(key, { request, answer });
      signal.addEventListener("abort", () => answer(UNANSWERED), { once: true });
      this.wake();
    });
  }

  accept(responses: Json | undefined): void {
    for (const [key, { answer }] of this.questions) {
      const result = member(responses, key);
      if (isObject(result)) answer({ result });
    }
  }

  finish(reply: Reply): void {
    this.reply = reply;
    for (const { answer } of this.questions.values()) answer(UNANSWERED);
    this.wake();
  }

  /** The call's reply, or else what the client must answer first. */
  async next(round: Round): Promise<Reply | { readonly inputRequests: JsonObject }> {
    const cancel = (): void => this.controller.abort();
    if (round.signal.aborted) cancel();
    round.signal.addEventListener("abort", cancel);
    this.round = round;
    while (!this.reply && this.questions.size === 0)
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    this.round = undefined;
    round.signal.removeEventListener("abort", cancel);
    const requests = Array.from(this.questions, ([key, { request }]) => [key, request]);
    return this.reply ?? { inputRequests: Object.fromEntries(requests) };
  }
}

interface Waiting {
  /** Of the caller and the request, which must be the same in each round. */
  readonly digest: string;
  readonly conversation: Conversation;
  readonly expiry: NodeJS.Timeout;
}

/** The calls that wait for their clients. A `requestState` is a random name for one, and works once. */
export class InputRounds {
  private readonly waiting = new Map<string, Waiting>();

  resume(state: Json, digest: string): Conversation | undefined {
    const waiting = typeof state === "string" ? this.waiting.get(state) : undefined;
    if (waiting?.digest !== digest) return undefined;
    clearTimeout(waiting.expiry);
    this.waiting.delete(String(state));
    return waiting.conversation;
  }

  async play(conversation: Conversation, round: Round, digest: () => string): Promise<Reply> {
    const next = await conversation.next(round);
    if (!("inputRequests" in next)) return next;
    const requestState = crypto.randomUUID();
    const expiry = setTimeout(() => this.waiting.delete(requestState), LIMITS.requestStateMs).unref();
    this.waiting.set(requestState, { digest: digest(), conversation, expiry });
    return { result: { resultType: "input_required", ...next, requestState } };
  }
}
