import { EXIT, type ExitCode, type Failure, ok, refuse } from "../../core/diagnostic/result.ts";
import type { Offered } from "../../core/evaluate/admit.ts";
import { sha256Hex } from "../../host/digest.ts";
import type { Gate } from "../../operations/batch/gate.ts";
import { type ChosenPack, packChoiceFault } from "../../operations/packs/chosen-pack.ts";
import { evaluateCase, operation } from "../../operations/packs/evaluate.ts";
import { formats } from "../../report/packs/evaluate.ts";
import type { Command, Invocation } from "../command.ts";
import { inContext } from "../operation-command.ts";
import { present, presentRefusal } from "../present.ts";
import { evaluateBatch } from "./batch.ts";
import { fields, type Input, pathOf } from "./fields.ts";
import { gated, wantsGate } from "./gate.ts";

function singleFault({ maxItems }: Input, { format }: Invocation): Failure | undefined {
  if (maxItems !== undefined) return refuse("INVOCATION-MAX-ITEMS", EXIT.malformed, "--max-items needs --batch");
  return format === "csv" ? refuse("INVOCATION-FORMAT", EXIT.malformed, "--format csv needs --batch") : undefined;
}

async function evaluateSingle(input: Input, invocation: Invocation, gate: Gate | undefined): Promise<ExitCode> {
  const { facts } = input;
  const fault = singleFault(input, invocation) ?? packChoiceFault(input, { door: "argv" });
  if (fault || facts === undefined) {
    const hint = `for example: ${operation.example}`;
    const missing = refuse("INVOCATION-FACTS", EXIT.malformed, "--facts is required, or else --batch", { hint });
    return presentRefusal(invocation, (fault ?? missing).refusal);
  }
  let reached = false;
  const inspect = (chosen: ChosenPack, offeredFacts: Offered, offeredEvidence?: Offered): Failure | undefined => {
    const objection = gate?.admit(chosen);
    for (const [covers, offered] of [
      ["facts", offeredFacts],
      ["evidence", offeredEvidence],
    ] as const) {
      const sha256 = offered?.ok ? sha256Hex(offered.value.bytes) : undefined;
      if (offered) gate?.cover({ covers, path: pathOf(input[covers]), sha256 });
    }
    reached = objection === undefined;
    return objection;
  };
  const result = await inContext(invocation, { writes: ["audit"] }, (context) =>
    evaluateCase({ ...input, facts }, context, inspect),
  );
  if (reached) gate?.add(result.ok ? ok(result.value.report) : result);
  return present(invocation, result, formats);
}

/** `evaluate` with what only a command line can offer: a stream of results, and an exit status that judges them. */
export function extend(evaluate: Command): Command<typeof fields> {
  return {
    ...evaluate,
    input: fields,
    formats: [...evaluate.formats, "csv"],
    execute(input, invocation) {
      const path = pathOf(input.batch);
      const run = (gate?: Gate): Promise<ExitCode> =>
        path === undefined ? evaluateSingle(input, invocation, gate) : evaluateBatch(path, input, invocation, gate);
      return wantsGate(input) ? gated(input, invocation, run) : run();
    },
  };
}
