import { type Failure, ok, type Result } from "../../core/diagnostic/result.ts";
import { deny } from "../denial.ts";
import { LIMITS } from "../limits.ts";

const MINUTE = 60_000;

export const NEVER_STARTED = deny("CANCELLED", "the call was cancelled before it started");

/** Counts each caller's admitted calls over the last minute. */
export function rateLimiter(
  now: () => number = () => performance.now(),
): (subject: string | null) => Failure | undefined {
  const recent = new Map<string | null, number[]>();
  return (subject) => {
    const since = now() - MINUTE;
    const times = recent.get(subject) ?? [];
    if (times.length === 0) for (const [other, its] of recent) if ((its.at(-1) ?? since) <= since) recent.delete(other);
    while ((times[0] ?? Number.POSITIVE_INFINITY) <= since) times.shift();
    if (times.length >= LIMITS.callsPerMinute)
      return deny("RATE-LIMIT", `this caller has made ${LIMITS.callsPerMinute} calls in the last minute`);
    times.push(now());
    recent.set(subject, times);
    return undefined;
  };
}

interface Waiter {
  readonly isCommand: boolean;
  readonly start: () => void;
}

/** First come, first served, except that a command waiting for another command holds nobody else up. */
export class Queue {
  private readonly waiting = new Set<Waiter>();
  private running = 0;
  private commandRuns = false;

  /** Resolves, when the call's turn comes, to the function that ends its turn. */
  enter(isCommand: boolean, signal: AbortSignal): Promise<Result<() => void>> | Result<() => void> {
    if (signal.aborted) return NEVER_STARTED;
    if (this.hasRoom(isCommand)) return ok(this.take(isCommand));
    if (this.waiting.size >= LIMITS.queued) return deny("QUEUE-LIMIT", `${LIMITS.queued} calls are already waiting`);
    return new Promise((resolve) => {
      const waiter = { isCommand, start: () => resolve(ok(this.take(isCommand))) };
      this.waiting.add(waiter);
      signal.addEventListener("abort", () => this.waiting.delete(waiter) && resolve(NEVER_STARTED), { once: true });
    });
  }

  private hasRoom(isCommand: boolean): boolean {
    return this.running < LIMITS.running && !(isCommand && this.commandRuns);
  }

  private take(isCommand: boolean): () => void {
    this.running++;
    this.commandRuns ||= isCommand;
    return () => {
      this.running--;
      if (isCommand) this.commandRuns = false;
      for (const waiter of this.waiting)
        if (this.hasRoom(waiter.isCommand) && this.waiting.delete(waiter)) waiter.start();
    };
  }
}
