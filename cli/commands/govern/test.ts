import { EXIT, refuse } from "../../core/diagnostic/result.ts";
import { abbreviate, count, sanitize } from "../../core/diagnostic/text.ts";
import { isObject } from "../../core/json/value.ts";
import { defineCommand } from "../../door/command.ts";
import { type CallResult, runScenarios, unjudgedLines } from "../../govern/scenarios.ts";
import { readSetup } from "../../govern/setup/setup.ts";
import { columns, indent, page } from "../../report/layout.ts";
import { statusMark } from "../../report/rows.ts";
import type { View } from "../../report/view.ts";
import { answer } from "../../workspace/workspace.ts";
import { configField } from "../fields.ts";
import { paintVerdict, visibleJson } from "./show.ts";

function mismatchLines(path: string, call: CallResult, view: View): string[] {
  const { line, name, expected, verdict, reason, hint, history } = call;
  const hasHistory = isObject(history) && Object.keys(history).length > 0;
  return [
    `${view.strong(`${sanitize(path)}:${line}`)}  ${sanitize(name)} ${abbreviate(visibleJson(call.arguments, false))}`,
    ...indent([
      `expected ${paintVerdict(expected, view)}, but it is ${paintVerdict(verdict, view)}${reason ? `: ${reason}` : ""}`,
      ...(hint ? [view.faint(hint)] : []),
      ...(hasHistory ? [view.faint(`history ${visibleJson(history, false)}`)] : []),
    ]),
  ];
}

export const command = defineCommand({
  summary: "Judge the calls in matrices/*.calls.jsonl, and compare each verdict with the expected one.",
  example: "jpack govern test",
  input: { config: configField },
  async run({ config }, context) {
    const setup = await readSetup(context, config);
    const ran = setup.ok ? runScenarios(setup.value) : setup;
    if (!ran.ok) return ran;
    const scenarios = ran.value;
    if (scenarios.length === 0) {
      const hint =
        'write matrices/<name>.calls.jsonl, with lines such as {"tool": …, "arguments": {…}, "expect": "SEAL"}';
      return refuse("GOVERN-SCENARIO", EXIT.failed, "the project has no scenario", { hint });
    }
    const calls = scenarios.flatMap((scenario) => scenario.calls);
    const passed = calls.filter(({ status }) => status === "passed").length;
    const summary = { total: calls.length, passed, mismatched: calls.length - passed };
    const status = summary.mismatched === 0 ? "passed" : "mismatch";
    const exit = status === "passed" ? EXIT.ok : EXIT.failed;
    return answer({ status, summary, scenarios }, exit, { notes: unjudgedLines(scenarios) });
  },
  formats: {
    human: ({ summary: { total, passed, mismatched }, scenarios }, view) =>
      page(
        ...scenarios.flatMap(({ path, calls }) =>
          calls.filter(({ status }) => status === "mismatch").map((call) => mismatchLines(path, call, view)),
        ),
        columns(
          scenarios.map(({ path, status, calls }) => [
            statusMark(status, view),
            sanitize(path),
            count(calls.length, "call"),
          ]),
        ),
        [`${count(total, "call")}: ${passed} passed, ${mismatched} failed`],
      ),
  },
});
