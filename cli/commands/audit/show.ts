import { badArguments } from "../../core/diagnostic/result.ts";
import { abbreviate, listed, sanitize } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import { defineCommand } from "../../door/command.ts";
import { integer, text } from "../../door/field.ts";
import { decisionHeadline, explanationLines } from "../../report/explanation.ts";
import type { Formats } from "../../report/formats.ts";
import { andMore, columns, indent, page } from "../../report/layout.ts";
import type { View } from "../../report/view.ts";
import {
  MOST_SHOWN,
  type ShownDecision,
  type ShownEvaluation,
  type ShowReport,
  showDecisions,
} from "../../workspace/show-decisions.ts";
import { trailsFields } from "../fields.ts";

const MOST_INPUT_LENGTH = 400;
const SHORT_DIGEST_LENGTH = "sha256:".length + 12;

function identityRows(kind: string, identity: ShownDecision["graph"], view: View): string[][] {
  if (!identity) return [];
  const { id, version, digest } = identity;
  return [
    [
      view.faint(kind),
      `${sanitize(`${id} ${version}`)}  ${view.faint(sanitize(digest.slice(0, SHORT_DIGEST_LENGTH)))}`,
    ],
  ];
}

function evaluationLines(shown: ShownEvaluation, view: View): string[] {
  const { pack, inputs, outputs, unexplained } = shown;
  const given = Object.entries({ facts: inputs?.facts, evidence: inputs?.evidence ?? undefined, outputs })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [view.faint(name), sanitize(abbreviate(stringify(value), MOST_INPUT_LENGTH))]);
  return [
    ...columns([...identityRows("pack", pack, view), ...given]),
    ...(unexplained ? [`${view.warn("cannot explain it:")} ${sanitize(unexplained)}`] : explanationLines(shown, view)),
  ];
}

function decisionLines(decision: ShownDecision, namesTrail: boolean, view: View): string[] {
  const { trailPath, line, ref, at, graph, node, nodes } = decision;
  const place = namesTrail ? `${sanitize(trailPath)} line ${line}` : `line ${line}`;
  const about = [view.strong(place), ...(ref === undefined ? [] : [`ref ${sanitize(ref)}`]), view.faint(sanitize(at))];
  const body = nodes?.flatMap((each) => [
    `${view.strong(sanitize(each.node ?? ""))}  ${decisionHeadline(each, view)}`,
    ...indent(evaluationLines(each, view)),
  ]);
  const graphKind = node === undefined || nodes ? "graph" : `node ${sanitize(node)} of`;
  return [
    about.join("  "),
    decisionHeadline(decision, view),
    ...indent([...columns(identityRows(graphKind, graph, view)), ...(body ?? evaluationLines(decision, view))]),
  ];
}

const formats: Formats<ShowReport> = {
  human({ trailPaths, total, decisions, unreadable = [] }, view) {
    return page(
      ...decisions.map((decision) => decisionLines(decision, trailPaths.length > 1, view)),
      andMore(total, decisions.length).map((more) => `${more} (see --limit)`),
      unreadable.map(
        ({ trailPath, line, detail }) =>
          `${view.warn("unreadable")} ${sanitize(`${trailPath} line ${line}: ${detail}`)}`,
      ),
      total === 0 ? [`${view.bad("not found:")} no decision in ${listed(trailPaths.map(sanitize), "or")} matches`] : [],
    );
  },
};

export const command = defineCommand({
  summary: "Find recorded decisions, and explain each under the pack as it was.",
  example: "jpack audit show --ref order-1041",
  input: {
    ref: text({ argv: "--ref <text>", help: "The decisions that were made with this ref, or batch id" }),
    line: integer({ argv: "--line <line>", help: "The decision on this line: its answer's `record.sequence`" }, 1),
    limit: integer({ argv: "--limit <count>", help: `Show at most this many (default: ${MOST_SHOWN})` }, 1),
    ...trailsFields,
  },
  run: (input, context) =>
    input.ref === undefined && input.line === undefined
      ? badArguments("give --ref or --line")
      : showDecisions(input, context),
  formats,
});
