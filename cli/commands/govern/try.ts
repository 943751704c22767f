import { choiceHint } from "../../core/diagnostic/nearest.ts";
import { EXIT, type Refusal, recode, refuse, withHint } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { explain } from "../../core/evaluate/explain.ts";
import { traceOf } from "../../core/evaluate/trace.ts";
import { readJson } from "../../core/json/read.ts";
import { sourceFromText } from "../../core/json/source.ts";
import type { Json, JsonObject } from "../../core/json/value.ts";
import { defineCommand } from "../../door/command.ts";
import { required, text } from "../../door/field.ts";
import { counted } from "../../govern/judge/counting.ts";
import { LOCAL_CALLER } from "../../govern/judge/facts.ts";
import { prepareRehearsal } from "../../govern/judge/prepare.ts";
import {
  type Decided,
  dispositionsOf,
  holdReason,
  judge,
  objectionOf,
  type Verdict,
} from "../../govern/judge/verdict.ts";
import { MESSAGES } from "../../govern/limits.ts";
import { type Hook, readSetup, type Setup, type Tool } from "../../govern/setup/setup.ts";
import { readingTotals } from "../../govern/state/history.ts";
import { decisionHeadline, explanationLines } from "../../report/explanation.ts";
import { columns, indent, page } from "../../report/layout.ts";
import type { View } from "../../report/view.ts";
import { answer } from "../../workspace/workspace.ts";
import { configField } from "../fields.ts";
import { paintVerdict, visibleJson } from "./show.ts";

type Traced = Decided & {
  readonly outputs: JsonObject | undefined;
  readonly values: JsonObject | undefined;
  readonly trace: ReturnType<typeof traceOf>;
  readonly explanation: ReturnType<typeof explain>;
};

interface Trial extends Partial<Pick<Refusal, "code" | "message" | "hint">> {
  readonly verdict: Verdict;
  /** Whether the call would run as things stand. */
  readonly runs: boolean;
  /** Why it would be held. */
  readonly reason?: string | undefined;
  readonly facts?: JsonObject;
  readonly argv?: readonly string[] | undefined;
  readonly evaluations: readonly Traced[];
}

function voided({ code, message, hint }: Refusal): Trial {
  return { verdict: "VOID", runs: false, code, message, hint, evaluations: [] };
}

/** With the timed counters as they stand, and as the first call of a session. */
function trial(setup: Setup, tool: Tool | Hook, given: Json): Trial {
  const prepared = prepareRehearsal(setup, tool, given, LOCAL_CALLER);
  if (!prepared.ok) return voided(prepared.refusal);
  const { argv } = prepared.value;
  const sender = { caller: LOCAL_CALLER, session: crypto.randomUUID() };
  const read = readingTotals(setup.project.folder, (totals) =>
    counted(setup.counters, totals, prepared.value.facts, sender, Date.now()),
  );
  const call = read.ok ? read.value : read;
  if (!call.ok) return { ...voided(call.refusal), facts: prepared.value.facts };
  const { facts } = call.value;
  const judgment = judge(tool, facts);
  const { verdict } = judgment;
  return {
    ...(verdict === "VOID" && voided(withHint(objectionOf(judgment), prepared.value.hint).refusal)),
    verdict,
    runs: verdict === "SEAL" || tool.entry.tier === "c1",
    reason: verdict === "HOLD" ? holdReason(judgment) : undefined,
    facts,
    argv: argv.length > 0 ? argv : undefined,
    evaluations: dispositionsOf(judgment, (observation) => ({
      outputs: observation.decision.outputs,
      values: observation.computation?.values(),
      trace: traceOf(observation),
      explanation: explain(observation),
    })),
  };
}

function evaluationLines(evaluation: Traced, view: View): string[] {
  const { approved, node, trace } = evaluation;
  const steps = trace.map(({ stage, id = "", condition }) => [view.faint(stage), id, condition]);
  return [
    `${view.faint(`${node ? `node ${node}, ` : ""}approved: ${approved}`)}  ${decisionHeadline(evaluation, view)}`,
    ...indent([...columns(steps), ...explanationLines(evaluation, view)]),
  ];
}

export const command = defineCommand({
  summary: "Show the facts, trace and verdict of a tool call, without making it.",
  example: `jpack govern try write_file --args '{"path": "notes/a.md", "content": "hello"}'`,
  input: {
    tool: required(text({ argv: "<tool>", help: "A tool or hook of jpack.govern.json" })),
    args: text({ argv: "--args <json>", help: "The call's arguments (default: {})" }),
    config: configField,
  },
  async run({ tool: name, args = "{}", config }, context) {
    const given = readJson(sourceFromText("--args", args), MESSAGES.json);
    if (!given.ok) return recode(given, "GOVERN-ARGUMENTS");
    const setup = await readSetup(context, config);
    if (!setup.ok) return setup;
    const tool = setup.value.tools.get(name) ?? setup.value.hooks.get(name);
    if (tool)
      return answer({ status: "evaluated", name, tier: tool.entry.tier, ...trial(setup.value, tool, given.value) });
    const hint = choiceHint(name, [...setup.value.tools.keys(), ...setup.value.hooks.keys()]);
    return refuse("GOVERN-UNKNOWN-TOOL", EXIT.unsupported, `the governor has no tool ${quote(name)}`, { hint });
  },
  formats: {
    human({ verdict, runs, reason, message, hint, facts, argv, evaluations }, view) {
      const meaning = {
        SEAL: "the call would run",
        HOLD: `the call would wait for a person, because ${reason}`,
        VOID: `${message}${hint ? ` (${hint})` : ""}`,
      };
      const advisory = runs && verdict !== "SEAL" ? ["Its tier is c1, so it would run all the same."] : [];
      return page(
        facts
          ? [
              view.faint("facts"),
              ...indent(columns(Object.entries(facts).map(([name, value]) => [name, visibleJson(value, false)]))),
            ]
          : [],
        argv ? [`${view.faint("argv")}  ${visibleJson(argv, false)}`] : [],
        ...evaluations.map((evaluation) => evaluationLines(evaluation, view)),
        [`${paintVerdict(verdict, view)}: ${meaning[verdict]}`, ...advisory],
      );
    },
  },
});
