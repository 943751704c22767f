import type { Result } from "../../core/diagnostic/result.ts";
import { cancelled } from "../operation.ts";

/** Told what share of one pack's work is done. It answers false once the call is cancelled. */
export type Proceed = (share: number) => Promise<boolean>;

export async function stepThrough<T>(steps: Generator<number, Result<T>>, proceed?: Proceed): Promise<Result<T>> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    if (proceed && !(await proceed(step.value))) return cancelled();
  }
}
