// A scenario is a file of calls, each with the verdict that it should get. History carries from line to line.
import * as v from "valibot";
import type { Location } from "../core/diagnostic/diagnostic.ts";
import { choiceHint } from "../core/diagnostic/nearest.ts";
import { EXIT, ok, type Refusal, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import { count, quote, quotePath } from "../core/diagnostic/text.ts";
import { DateTime } from "../core/formula/time.ts";
import { readSavedJson } from "../core/json/read.ts";
import { AnyJson, AnyObject, closed, readShape, Text } from "../core/json/shape.ts";
import type { Source } from "../core/json/source.ts";
import type { Json } from "../core/json/value.ts";
import type { ScenarioStep } from "../workspace/check.ts";
import { errorOf, problemsOf } from "../workspace/finding.ts";
import type { Project } from "../workspace/project.ts";
import { scenarioPaths } from "../workspace/scenario-files.ts";
import { deny } from "./denial.ts";
import { judgeWith, type Ruled } from "./judge/enforce.ts";
import { type Caller, isVisible, LOCAL_CALLER } from "./judge/facts.ts";
import { prepareRehearsal } from "./judge/prepare.ts";
import { holdReason, objectionOf, VERDICTS, type Verdict } from "./judge/verdict.ts";
import { MESSAGES, STORED_BYTES } from "./limits.ts";
import { type Setup, setupOf } from "./setup/setup.ts";
import { type Ledger, ledgerInMemory } from "./state/ledger.ts";

const CODE = "GOVERN-SCENARIO";
const NEWLINE = 0x0a;

const CallerShape = v.pipe(
  v.unknown(),
  v.transform((given) => (typeof given === "string" ? { subject: given } : given)),
  closed({
    subject: v.optional(v.nullable(v.string()), null),
    authority: v.optional(v.picklist(["low", "medium", "high", "sovereign"]), "low"),
    claims: v.exactOptional(AnyObject),
  }),
);

const Time = v.pipe(
  v.string(),
  v.check((text) => DateTime.parse(text) !== undefined, "must be a time with an offset, such as 2026-03-01T09:00:00Z"),
  v.transform((text) => Date.parse(text.toUpperCase())),
);

const LineShape = closed({
  tool: Text,
  arguments: v.optional(AnyJson),
  caller: v.optional(CallerShape),
  at: v.optional(Time),
  expect: v.picklist(VERDICTS),
});

type ScenarioLine = v.InferOutput<typeof LineShape> & { readonly line: number; readonly arguments: Json };

export interface CallResult {
  readonly line: number;
  readonly name: string;
  readonly arguments: Json;
  readonly status: "passed" | "mismatch";
  readonly expected: Verdict;
  readonly verdict: Verdict;
  readonly code: string | undefined;
  /** Why it was held or refused. */
  readonly reason: string | undefined;
  readonly hint: string | undefined;
  readonly history: Json | undefined;
}

export interface ScenarioResult {
  readonly path: string;
  readonly status: "passed" | "mismatch";
  readonly calls: readonly CallResult[];
}

function atLine(refusal: Refusal, file: string, line: number): Result<never> {
  const { location } = refusal;
  const end = location?.end && { ...location.end, line };
  const moved: Location = { column: 1, ...location, file, line, ...(end && { end }) };
  return { ok: false, refusal: { ...refusal, location: moved } };
}

function readLine(source: Source): Result<v.InferOutput<typeof LineShape> | undefined> {
  const parsed = readSavedJson(source, MESSAGES.json);
  if (!parsed.ok) return parsed.kind === "empty" ? ok(undefined) : recode(parsed, CODE, EXIT.failed);
  return readShape(LineShape, parsed.value, { source, code: CODE, exit: EXIT.failed });
}

function readScenario({ name, bytes }: Source): Result<ScenarioLine[]> {
  const lines: ScenarioLine[] = [];
  let latest = Number.NEGATIVE_INFINITY;
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found < 0 ? bytes.length : found;
    const read = readLine({ name, bytes: bytes.subarray(start, end) });
    start = end + 1;
    if (!read.ok) return atLine(read.refusal, name, line);
    if (!read.value) continue;
    const { at = latest, arguments: given = {} } = read.value;
    if (at < latest)
      return atLine(refuse(CODE, EXIT.failed, "`at` is earlier than on a line above").refusal, name, line);
    latest = at;
    lines.push({ ...read.value, line, arguments: given });
  }
  return lines.length > 0 ? ok(lines) : refuse(CODE, EXIT.failed, `${quotePath(name)} holds no call`);
}

/** Judges a call as the governor or the hook would, where nobody approves anything. */
export function rehearse(
  setup: Setup,
  ledger: Ledger,
  call: { readonly tool: string; readonly arguments: Json; readonly caller?: Caller | undefined },
  now: number,
): Ruled {
  const { tool: name, caller = LOCAL_CALLER } = call;
  const tool = setup.tools.get(name);
  const governed = tool ?? setup.hooks.get(name);
  if (!governed || (tool && !isVisible(tool, caller))) {
    const hint = tool ? "its `visibleTo` hides it" : choiceHint(name, [...setup.tools.keys(), ...setup.hooks.keys()]);
    return { verdict: "VOID", failure: deny("UNKNOWN-TOOL", `there is no tool ${quote(name)}`, hint) };
  }
  const prepared = prepareRehearsal(setup, governed, call.arguments, caller);
  if (!prepared.ok) return { verdict: "VOID", failure: prepared };
  return judgeWith(setup, ledger, now, {
    governed,
    call: prepared.value,
    sender: { caller, session: JSON.stringify(caller.subject) },
    // A held call of a hook counts, as it does in earnest.
    whenHeld: (judged) => (tool ? { ...judged, failure: deny("HELD", holdReason(judged.judgment)) } : judged),
  });
}

function runScenario(setup: Setup, lines: readonly ScenarioLine[]): CallResult[] {
  const ledger = ledgerInMemory();
  let now = lines.find(({ at }) => at !== undefined)?.at ?? Date.now();
  return lines.map((call) => {
    now = call.at ?? now;
    const { verdict, facts, judgment, failure } = rehearse(setup, ledger, call, now);
    const why =
      judgment &&
      verdict !== "SEAL" &&
      (verdict === "HOLD" ? holdReason(judgment) : objectionOf(judgment).refusal.message);
    return {
      line: call.line,
      name: call.tool,
      arguments: call.arguments,
      status: verdict === call.expect ? "passed" : "mismatch",
      expected: call.expect,
      verdict,
      code: failure?.refusal.code,
      reason: why || failure?.refusal.message,
      hint: failure?.refusal.hint,
      history: facts?.history,
    };
  });
}

/** It calls nothing and writes nothing. */
export function runScenarios(setup: Setup): Result<ScenarioResult[]> {
  const { folder } = setup.project;
  const paths = scenarioPaths(folder);
  if (!paths.ok) return paths;
  const results: ScenarioResult[] = [];
  for (const path of paths.value) {
    const source = folder.read(path, STORED_BYTES);
    const lines = source.ok ? readScenario(source.value) : source;
    if (!lines.ok) return lines;
    const calls = runScenario(setup, lines.value);
    const passed = calls.every(({ status }) => status === "passed");
    results.push({ path: folder.display(path), status: passed ? "passed" : "mismatch", calls });
  }
  return ok(results);
}

const NEVER_JUDGED = ["UNKNOWN-TOOL", "UNPINNED", "CHANGED"].map((code) => `JPS-GOVERN-${code}`);

/** A line that expects `VOID` also passes if its tool is misspelled or hidden, which tests nothing of the policy. */
export function unjudgedLines(results: readonly ScenarioResult[]): string[] {
  return results.flatMap(({ path, calls }) =>
    calls
      .filter(({ status, code = "" }) => status === "passed" && NEVER_JUDGED.includes(code))
      .map(({ line, reason }) => `${quotePath(path)}, line ${line}, is VOID only because ${reason}`),
  );
}

function unrunnable(refusal: Refusal): ScenarioStep {
  const findings = problemsOf(refusal).map((problem) => errorOf("invalid", problem));
  const step = { name: "govern-tests", status: "failed", detail: "the scenarios cannot be run" } as const;
  return { step, findings, tested: [], notes: [] };
}

/** The scenarios as a step of `jpack check`. */
export async function scenarioStep(project: Project): Promise<ScenarioStep> {
  const setup = await setupOf(project);
  if (!setup.ok) return unrunnable(setup.refusal);
  const results = runScenarios(setup.value);
  if (!results.ok) return unrunnable(results.refusal);
  const calls = results.value.flatMap(({ path, calls }) => calls.map((call) => ({ ...call, path })));
  const findings = calls
    .filter(({ status }) => status === "mismatch")
    .map(({ path, line, name, expected, verdict, reason, hint }) => {
      const message = `the call of ${quote(name)} should be ${expected}, but is ${verdict}${reason ? `: ${reason}` : ""}`;
      return errorOf("wrong-verdict", { message, hint }, { file: path, line, column: 1 });
    });
  const { tools, hooks } = setup.value;
  const tested = [...new Set(calls.map(({ name }) => name))].flatMap(
    (name) => (tools.get(name) ?? hooks.get(name))?.policy?.documents ?? [],
  );
  const total = count(calls.length, "call");
  const step =
    findings.length > 0
      ? ({ status: "failed", detail: `${findings.length} of ${total} failed` } as const)
      : ({ status: "passed", detail: total } as const);
  return { step: { name: "govern-tests", ...step }, findings, tested, notes: unjudgedLines(results.value) };
}
