import * as v from "valibot";
import { linesOf } from "../../audit/lines.ts";
import { type Extent, readTrail } from "../../audit/trail-file.ts";
import { EXIT } from "../../core/diagnostic/result.ts";
import { abbreviate, count, sanitize } from "../../core/diagnostic/text.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { AnyObject } from "../../core/json/shape.ts";
import { type Json, textMember } from "../../core/json/value.ts";
import { defineCommand } from "../../door/command.ts";
import { judge, objectionOf, VERDICTS, type Verdict } from "../../govern/judge/verdict.ts";
import { STORED } from "../../govern/limits.ts";
import { readSetup, type Setup } from "../../govern/setup/setup.ts";
import { readingState } from "../../govern/state/folder.ts";
import { LOG_NAME } from "../../govern/state/log.ts";
import { columns, page } from "../../report/layout.ts";
import { answer } from "../../workspace/workspace.ts";
import { configField } from "../fields.ts";
import { paintVerdict, visibleJson } from "./show.ts";

const Logged = v.object({
  recordVersion: v.literal("1"),
  kind: v.picklist(["call", "result", "approval", "rejection", "relay", "discontinuity"]),
});
const Judged = v.object({
  id: v.string(),
  at: v.string(),
  tool: v.string(),
  facts: AnyObject,
  policyVerdict: v.picklist(VERDICTS),
});

interface Difference {
  readonly line: number;
  readonly id: string;
  readonly at: string;
  readonly name: string;
  readonly arguments: Json | undefined;
  readonly recorded: Verdict;
  readonly current: Verdict;
  readonly reason: string | undefined;
}

interface Replayed {
  /** `skipped` counts calls that never reached a judge, such as those with bad arguments. */
  readonly summary: { total: number; same: number; different: number; skipped: number };
  readonly differences: Difference[];
  readonly unreadableLines: number[];
}

function nothing(): Replayed {
  return { summary: { total: 0, same: 0, different: 0, skipped: 0 }, differences: [], unreadableLines: [] };
}

/** The policy's own verdicts are compared, so a call that a person approved is the same while it would be held. */
function differenceIn(
  { tools, hooks }: Setup,
  call: v.InferOutput<typeof Judged>,
  line: number,
): Difference | undefined {
  const { id, at, tool: name, facts, policyVerdict: recorded } = call;
  const tool = tools.get(name) ?? hooks.get(name);
  const judgment = tool && judge(tool, { ...facts, tier: tool.entry.tier });
  const current = judgment?.verdict ?? "VOID";
  if (current === recorded) return undefined;
  const objection = judgment ? objectionOf(judgment).refusal.message : "the tool is no longer listed";
  return {
    line,
    id,
    at,
    name,
    arguments: facts.arguments,
    recorded,
    current,
    reason: current === "VOID" ? objection : undefined,
  };
}

function replay(setup: Setup, extent: Extent): Replayed {
  const replayed = nothing();
  const { summary, differences, unreadableLines } = replayed;
  for (const { number, bytes } of linesOf(extent)) {
    const read = bytes && readSavedJson({ name: "", bytes }, STORED);
    if (read?.ok === false && read.kind === "empty") continue;
    const record = read?.ok && v.is(Logged, read.value) ? (read.value as Json) : undefined;
    const kind = textMember(record, "kind");
    if (kind === "discontinuity" && unreadableLines.at(-1) === number - 1) unreadableLines.pop();
    if (record === undefined) unreadableLines.push(number);
    if (kind !== "call") continue;
    summary.total++;
    const call = v.safeParse(Judged, record);
    const difference = call.success ? differenceIn(setup, call.output, number) : undefined;
    summary[difference ? "different" : call.success ? "same" : "skipped"]++;
    if (difference) differences.push(difference);
    if (!call.success && textMember(record, "policyVerdict") !== "") unreadableLines.push(number);
  }
  return replayed;
}

export const command = defineCommand({
  summary: "Judge the logged tool calls under the current packs, and show each verdict that would differ.",
  example: "jpack govern replay",
  input: { config: configField },
  async run({ config }, context) {
    const setup = await readSetup(context, config);
    if (!setup.ok) return setup;
    const replayed = readingState(setup.value.project.folder, LOG_NAME, nothing(), (file) =>
      readTrail(file, (extent) => replay(setup.value, extent)),
    );
    if (!replayed.ok) return replayed;
    const { differences, unreadableLines } = replayed.value;
    const status = differences.length > 0 ? "different" : unreadableLines.length > 0 ? "incomplete" : "same";
    return answer({ status, ...replayed.value }, status === "same" ? EXIT.ok : EXIT.failed);
  },
  formats: {
    human({ summary: { total, same, different, skipped }, differences, unreadableLines }, view) {
      const rows = differences.map(({ line, name, arguments: given, recorded, current, reason = "" }) => [
        view.faint(`line ${line}`),
        `${paintVerdict(recorded, view)} → ${paintVerdict(current, view)}`,
        sanitize(name),
        abbreviate(visibleJson(given, false)),
        view.faint(reason),
      ]);
      return page(
        columns(rows),
        unreadableLines.map((line) => view.bad(`line ${line} of the log is not a record`)),
        [`${count(total, "call")}: ${same} the same, ${different} different, ${skipped} never judged`],
      );
    },
  },
});
