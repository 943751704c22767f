import { presentRefusal, printNotes } from "../../argv/present.ts";
import { EXIT, type Result } from "../../core/diagnostic/result.ts";
import { type Context, defineCommand, type Invocation } from "../../door/command.ts";
import { answerHook, EVENT_BYTES, type HookDecision, readEvent } from "../../govern/hook.ts";
import { readReviewedSetup } from "../../govern/setup/setup.ts";
import { stateOf } from "../../govern/state/log.ts";
import { configField } from "../fields.ts";

async function decide(
  config: string | undefined,
  context: Context<"govern-state">,
  invocation: Invocation,
): Promise<Result<HookDecision | undefined>> {
  const source = context.readStdin(EVENT_BYTES);
  const event = source.ok ? readEvent(source.value) : source;
  if (!event.ok) return event;
  const setup = await readReviewedSetup(context, config);
  if (!setup.ok) return setup;
  const state = stateOf(setup.value.project, context, (message) => printNotes(invocation, [message]));
  return answerHook({ setup: setup.value, state }, event.value);
}

export const command = defineCommand({
  summary: "Judge one call of a coding agent's built-in tool, given as a PreToolUse event on stdin.",
  example: "jpack govern hook --config /srv/policy/jpack.govern.json",
  input: { config: configField },
  writes: ["govern-state"],
  async execute({ config }, context, invocation) {
    const decision = await decide(config, context, invocation);
    if (!decision.ok) return presentRefusal(invocation, decision.refusal);
    if (decision.value) invocation.terminal.stdout.write(`${JSON.stringify({ hookSpecificOutput: decision.value })}\n`);
    return EXIT.ok;
  },
});
