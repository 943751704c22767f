import { closeSync, existsSync, lstatSync, openSync, rmSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { didYouMean } from "../../core/diagnostic/nearest.ts";
import { EXIT, type ExitCode, type Failure, type Result, refuse } from "../../core/diagnostic/result.ts";
import { abbreviate, listed, quote, quotePath } from "../../core/diagnostic/text.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import type { Decision, Disposition } from "../../core/evaluate/disposition.ts";
import type { Graph } from "../../core/graph/graph.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { Pack } from "../../core/pack/pack.ts";
import { isSpreadsheet } from "../../core/sheet/file-kind.ts";
import { sha256Hex } from "../../host/digest.ts";
import type { Permit } from "../../host/permit.ts";
import { readSome } from "../../host/read-file.ts";
import { describeSystemError } from "../../host/system-error.ts";
import { writeNewFile } from "../../host/write-file.ts";
import type { ChosenGraph, ChosenPack, PackChoice } from "../choose.ts";
import type { GraphDecider } from "../decide.ts";
import { pathOf } from "../documents.ts";

/** No member holds a fact's or an evidence's value. */
export interface FailingItem {
  readonly line?: number | undefined;
  readonly id?: string | undefined;
  readonly kind: Disposition["kind"] | "error";
  readonly outcomeId?: string | undefined;
  readonly exitCode?: ExitCode;
}

export interface GateInput {
  readonly covers: "pack" | "graph" | "facts" | "evidence" | "inputs" | "batch";
  readonly path?: string | undefined;
  readonly packIdRef?: string | undefined;
  readonly sha256?: string | undefined;
  readonly readToEnd?: boolean;
}

export interface GateSummary {
  readonly gateSummaryVersion: "1";
  readonly command: string;
  readonly verdict: "pass" | "fail" | "error";
  readonly exitCode: ExitCode;
  readonly runExitCode: ExitCode;
  readonly allowedOutcomes: readonly string[];
  readonly graphId?: string | undefined;
  readonly graphVersion?: string | undefined;
  /** For a graph, these are of its result node. */
  readonly packId?: string | undefined;
  readonly packVersion?: string | undefined;
  readonly items: number;
  readonly decisions: number;
  readonly inputs: readonly GateInput[];
  readonly failing: readonly FailingItem[];
  readonly failingTruncated?: true | undefined;
}

/** Bounds the memory of a batch of any length. */
const MOST_LISTED = 100_000;
const GATE_EXIT = { pass: 0, fail: 1, error: 2 } as const;

export interface GateOptions {
  readonly allowed: readonly string[];
  readonly allowEmpty: boolean;
  /** Whether a summary will be written, for which the inputs must be hashed. */
  readonly isSummarized: boolean;
}

export function badGate(message: string, hint?: string): Failure {
  return refuse("INVOCATION-REQUIRE-OUTCOME", EXIT.malformed, message, { hint });
}

function sha256Of(loaded: Result<LoadedPack>): string | undefined {
  return loaded.ok ? sha256Hex(loaded.value.source.bytes) : undefined;
}

/** Watches a run's results, and passes only if each is an allowed outcome. */
export class OutcomeGate {
  readonly isSummarized: boolean;
  failed = 0;
  private readonly allowed: readonly string[];
  private readonly options: GateOptions;
  private readonly inputs: GateInput[] = [];
  private readonly failing: FailingItem[] = [];
  private pack: Pack | undefined;
  private graph: Graph | undefined;
  private items = 0;
  private decisions = 0;
  private undecided = false;

  constructor(options: GateOptions) {
    [this.options, this.allowed, this.isSummarized] = [options, options.allowed, options.isSummarized];
  }

  /** What is wrong with the list itself. */
  listFault(): Failure | undefined {
    if (this.allowed.includes("")) return badGate("--require-outcome holds a blank outcome", "write it as a,b");
    const repeated = this.allowed.find((id, index) => this.allowed.indexOf(id) < index);
    return repeated === undefined ? undefined : badGate(`--require-outcome lists ${quote(repeated)} twice`);
  }

  admitPack({ loaded }: ChosenPack, { pack, packId }: PackChoice): Failure | undefined {
    this.cover({ covers: "pack", path: pathOf(pack), packIdRef: packId, sha256: sha256Of(loaded) });
    return this.admit(loaded);
  }

  admitGraph({ graph, path }: ChosenGraph, { plan, load }: GraphDecider): Failure | undefined {
    this.graph = graph;
    this.cover({ covers: "graph", path, sha256: sha256Hex(graph.source.bytes) });
    for (const id of new Set(plan.steps.map(({ pack }) => pack))) {
      this.cover({ covers: "pack", packIdRef: id, sha256: sha256Of(load(id)) });
    }
    return this.admit(load(graph.nodes.get(graph.result)?.pack ?? ""));
  }

  /** Ties the gate to the pack that gives the result, which must declare every allowed outcome. */
  private admit(loaded: Result<LoadedPack>): Failure | undefined {
    // A bad pack is the run's to report.
    if (!loaded.ok || !loaded.value.evaluator.ok) return undefined;
    const { pack } = loaded.value.evaluator.value;
    this.pack = pack;
    const declared = pack.outcomes.map(({ id }) => id);
    const stray = this.allowed.find((id) => !declared.includes(id));
    if (stray === undefined) return undefined;
    const hint = didYouMean(stray, declared) ?? `it declares ${abbreviate(listed(declared.map(quote)), 200)}`;
    return badGate(
      `--require-outcome lists ${quote(stray)}, which is not an outcome of the ${this.graph ? "graph" : "pack"}`,
      hint,
    );
  }

  cover(input: GateInput): void {
    this.inputs.push(input);
  }

  add(decision: Result<Pick<Decision, "disposition">>, line?: number, id?: string): void {
    this.items++;
    if (decision.ok) this.decisions++;
    const { kind = "error", outcomeId } = decision.ok ? decision.value.disposition : {};
    if (outcomeId !== undefined && this.allowed.includes(outcomeId)) return;
    this.undecided ||= kind === "error" || kind === "unresolved";
    if (++this.failed > MOST_LISTED) return;
    // An id may be a slice that keeps its whole chunk of input alive.
    const copy = id && Buffer.from(id).toString();
    this.failing.push({ line, id: copy, kind, outcomeId, ...(!decision.ok && { exitCode: decision.refusal.exit }) });
  }

  summary(command: string, runExitCode: ExitCode): GateSummary {
    const broken = runExitCode !== EXIT.ok || this.undecided || (this.decisions === 0 && !this.options.allowEmpty);
    const verdict = broken ? "error" : this.failed > 0 ? "fail" : "pass";
    return {
      gateSummaryVersion: "1",
      command,
      verdict,
      exitCode: GATE_EXIT[verdict],
      runExitCode,
      allowedOutcomes: this.allowed,
      graphId: this.graph?.id,
      graphVersion: this.graph?.version,
      packId: this.pack?.id,
      packVersion: this.pack?.version,
      items: this.items,
      decisions: this.decisions,
      inputs: this.inputs,
      failing: this.failing,
      failingTruncated: this.failed > MOST_LISTED || undefined,
    };
  }
}

const CODE = "GATE-SUMMARY-WRITE";

function unwritable(path: string, cause: string): Failure {
  return refuse(CODE, EXIT.io, `cannot write the gate summary ${quotePath(path)}: ${cause}`);
}

/** A pack, a configuration, a lock, a matrix, a graph or a trail. Each but a spreadsheet names its version near its start. */
function isProjectFile(target: string): boolean {
  if (isSpreadsheet(target)) return true;
  const head = Buffer.alloc(2 ** 16);
  const descriptor = openSync(target, "r");
  try {
    const text = head.toString("utf8", 0, readSome(descriptor, head));
    return /"(?:(?:spec|config|lock|matrix|format|record)Version|cases)"\s*:/.test(text);
  } finally {
    closeSync(descriptor);
  }
}

/** Removes an earlier run's summary, so that a run that dies leaves no verdict behind. `inputs` are never touched. */
export function clearSummary(
  permit: Permit<"new-file">,
  cwd: string,
  path: string,
  inputs: readonly string[],
): Failure | undefined {
  permit.demand("new-file");
  if (path === "" || path === "-") return badGate("--gate-summary needs the name of a file");
  const target = resolve(cwd, path);
  try {
    const found = lstatSync(target, { bigint: true, throwIfNoEntry: false });
    if (found === undefined)
      return existsSync(dirname(target)) ? undefined : unwritable(path, "there is no such folder");
    if (!found.isFile()) return unwritable(path, "it is not a regular file");
    const isTarget = (input: string): boolean => {
      const other = statSync(resolve(cwd, input), { bigint: true, throwIfNoEntry: false });
      return other?.dev === found.dev && other.ino === found.ino;
    };
    if (inputs.some(isTarget)) return badGate(`--gate-summary would replace ${quotePath(path)}, which this run reads`);
    if (isProjectFile(target)) return badGate(`--gate-summary would replace ${quotePath(path)}, a file of the project`);
    rmSync(target);
    return undefined;
  } catch (error) {
    return unwritable(path, describeSystemError(error));
  }
}

export function writeSummary(
  permit: Permit<"new-file">,
  cwd: string,
  path: string,
  summary: GateSummary,
): Failure | undefined {
  const written = writeNewFile(permit, { cwd, path, text: `${stringify(summary)}\n`, code: CODE });
  return written.ok ? undefined : written;
}
