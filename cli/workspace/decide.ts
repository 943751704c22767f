// The one decider. Every door that decides under a project's rules does so through this file.

import type { Binding } from "../audit/binding.ts";
import type { Input } from "../audit/decision-record.ts";
import { EXIT, type Failure, ok, type Result, refuse, type Success } from "../core/diagnostic/result.ts";
import { admitInputs, type Inputs, type LoadedPack, type Offered } from "../core/evaluate/admit.ts";
import { classify } from "../core/evaluate/errors.ts";
import type { Evaluator } from "../core/evaluate/evaluator.ts";
import type { Observation } from "../core/evaluate/observation.ts";
import { type CaseRules, observeCase } from "../core/evaluate/observe-case.ts";
import { fedInputsFault } from "../core/graph/check.ts";
import type { Graph, PackLoader } from "../core/graph/graph.ts";
import type { GraphInputs } from "../core/graph/inputs.ts";
import type { Plan } from "../core/graph/plan.ts";
import { type GraphFailure, type GraphRun, runGraph } from "../core/graph/run.ts";
import { locator } from "../core/json/locate.ts";
import type { Json } from "../core/json/value.ts";
import type { Citation } from "../core/matrix/citations.ts";
import type { ChosenGraph, ChosenPack } from "./choose.ts";
import { decisionIds, loadNodePacks, planIn } from "./load.ts";
import type { Declarations, Project, ReadableProject } from "./project.ts";
import type { Recorded, Recorder, ServiceRecording } from "./recorder.ts";
import { type Review, type ReviewMembers, reviewOf, type Subject, UNCHECKED } from "./review.ts";
import type { Workspace } from "./workspace.ts";

/** A case's documents as the caller spelled them, which is how a record keeps them. */
export interface Documents {
  readonly offeredFacts: Offered;
  readonly offeredEvidence: Offered | undefined;
}

/** A graph's inputs by node, as the caller spelled them. */
export interface InputsDocument {
  readonly offeredInputs: Offered;
}

interface Made {
  /** They must pass through `store` before the decision goes anywhere. */
  readonly records: readonly string[];
}

export interface PackDecided extends Made {
  readonly observation: Observation;
  readonly facts: Json;
}

export interface GraphDecided extends Made, GraphRun {}

export interface Decider {
  readonly isRehearsal: boolean;
  readonly isRecorded: boolean;
  readonly review: ReviewMembers;
  /** One append, synced. A decision that cannot be recorded is not given. */
  store(records: readonly string[]): Result<Recorded>;
  /** The same for a service: it does not block, and shares the append with other callers. */
  storeShared(records: readonly string[]): Promise<Result<Recorded>>;
}

export interface CaseOptions {
  /** The caller's name for the case, which its record keeps. */
  readonly ref?: string | undefined;
}

export interface PackDecider extends Decider {
  readonly loaded: LoadedPack;
  readonly evaluator: Evaluator;
  /** Whether the evaluator's bare answer is the decision, because nothing is recorded or checked beside it. */
  readonly allowsFastPath: boolean;
  /** Values must already be within the limits on a document. */
  decide(given: Inputs | Documents, options?: CaseOptions): Result<PackDecided>;
}

export interface GraphDecider extends Decider {
  readonly plan: Plan;
  readonly load: PackLoader;
  decide(inputs: GraphInputs, options?: CaseOptions): Success<GraphDecided> | GraphFailure;
}

export interface DeciderOptions {
  readonly rehearsal: boolean;
  readonly supportedExtensions: readonly string[];
  readonly cites?: readonly Citation[] | undefined;
  readonly binding?: Binding | undefined;
  readonly service?: ServiceRecording | undefined;
}

/** What a project demands of a decider. */
interface Terms {
  readonly rules: CaseRules;
  readonly isRehearsal: boolean;
  readonly review: Review;
  /** Absent for a rehearsal, and where the project keeps no trail. */
  readonly recorder?: Recorder;
}

function rehearsalTerms(project: Declarations | undefined, supportedExtensions: readonly string[]): Terms {
  const rules = { supportedExtensions, requireComparableFacts: project?.requireComparableFacts };
  return { rules, isRehearsal: true, review: UNCHECKED };
}

/** Checks the subject against the lock and readies the trail. A rehearsal touches neither, nor loads their code. */
async function termsFor(
  workspace: Workspace<"audit">,
  project: Project | undefined,
  subject: Subject,
  { rehearsal, supportedExtensions, cites = [], binding, service }: DeciderOptions,
): Promise<Result<Terms>> {
  const rehearsed = rehearsalTerms(project, supportedExtensions);
  const hasTrail = Boolean(project?.audit ?? service?.auditDir ?? service?.onRecord);
  if (binding && (rehearsal || !hasTrail)) {
    const cause = rehearsal ? "a rehearsal leaves no record" : "there is no audit trail";
    return refuse("INVOCATION-BINDING", EXIT.malformed, `the binding would be lost: ${cause}`);
  }
  if (rehearsal) return ok(rehearsed);
  if (cites.length > 0 && !hasTrail) {
    const hint = "declare `audit.dir` in jpack.json, or leave the citations out";
    return refuse("INVOCATION-CITES", EXIT.malformed, "citations would be lost: there is no audit trail", { hint });
  }
  const review = project ? reviewOf(project, subject) : ok(UNCHECKED);
  if (!review.ok) return review;
  const terms = { ...rehearsed, isRehearsal: false, review: review.value };
  if (!project || !hasTrail) return ok(terms);
  const { recorderFor } = await import("./recorder.ts");
  const recorder = await recorderFor(workspace, project, { ...review.value.members, cites, binding }, service);
  return recorder.ok ? ok({ ...terms, recorder: recorder.value }) : recorder;
}

function deciderUnder({ isRehearsal, review, recorder }: Terms): Decider {
  return {
    isRehearsal,
    isRecorded: recorder !== undefined,
    review: review.members,
    store: (records) => recorder?.store(records) ?? ok({}),
    storeShared: (records) => recorder?.storeShared(records) ?? Promise.resolve(ok({})),
  };
}

function recordedInput(value: Json, offered: Offered | undefined): Input {
  return offered?.ok ? { source: offered.value } : { value };
}

function locatedIn(facts: Offered | undefined, { refusal }: Failure): Failure {
  const location = facts?.ok && refusal.factPointer !== undefined && locator(facts.value)(refusal.factPointer);
  return { ok: false, refusal: location ? { ...refusal, location } : refusal };
}

function packDecider(loaded: LoadedPack, terms: Terms): Result<PackDecider> {
  if (!loaded.evaluator.ok) return loaded.evaluator;
  const evaluator = loaded.evaluator.value;
  const { rules, recorder } = terms;

  function decideOn({ facts, evidence }: Inputs, ref: string | undefined, documents?: Documents): Result<PackDecided> {
    const observed = observeCase(evaluator, { facts, evidence }, rules);
    if (!observed.ok) return locatedIn(documents?.offeredFacts, observed);
    const observation = observed.value;
    const record = recorder?.packRecord(
      {
        loaded,
        facts: recordedInput(facts, documents?.offeredFacts),
        evidence: evidence === undefined ? undefined : recordedInput(evidence, documents?.offeredEvidence),
        observation,
      },
      ref,
    );
    return ok({ observation, facts, records: record === undefined ? [] : [record] });
  }

  return ok({
    ...deciderUnder(terms),
    loaded,
    evaluator,
    allowsFastPath: recorder === undefined && !rules.requireComparableFacts,
    decide(given, options) {
      if ("facts" in given) return decideOn(given, options?.ref);
      const inputs = admitInputs(evaluator.pack, given.offeredFacts, given.offeredEvidence);
      return inputs.ok ? decideOn(inputs.value, options?.ref, given) : inputs;
    },
  });
}

async function graphDecider(project: ReadableProject, graph: Graph, terms: Terms): Promise<Result<GraphDecider>> {
  const plan = planIn(project, graph);
  if (!plan.ok) return plan;
  const read = await loadNodePacks(project, graph);
  const misfed = fedInputsFault(graph, decisionIds(project), read);
  if (misfed) return misfed;
  const drifts = new Map<string, Failure | undefined>();
  for (const entry of project.packs) {
    const loaded = plan.value.steps.some(({ pack }) => pack === entry.id) ? read(entry.id) : undefined;
    if (loaded?.ok) drifts.set(entry.id, terms.review.checkPack(entry, loaded.value.source));
  }
  const load: PackLoader = (id) => drifts.get(id) ?? read(id);
  const options = { ...terms.rules, load };
  return ok({
    ...deciderUnder(terms),
    plan: plan.value,
    load,
    decide(inputs, { ref } = {}) {
      const run = runGraph(plan.value, inputs, options);
      return run.ok ? ok({ ...run.value, records: terms.recorder?.graphRecords(graph, run.value, ref) ?? [] }) : run;
    },
  });
}

export async function openPackDecider(
  workspace: Workspace<"audit">,
  { project, entry, loaded }: ChosenPack,
  options: DeciderOptions,
): Promise<Result<PackDecider>> {
  if (!loaded.ok) return classify(loaded, "pack-not-conformant", undefined);
  const terms = await termsFor(workspace, project, { kind: "pack", entry, source: loaded.value.source }, options);
  return terms.ok ? packDecider(loaded.value, terms.value) : terms;
}

export async function openGraphDecider(
  workspace: Workspace<"audit">,
  { project, entry, graph }: ChosenGraph,
  options: DeciderOptions,
): Promise<Result<GraphDecider>> {
  const terms = await termsFor(workspace, project, { kind: "graph", entry, source: graph.source }, options);
  return terms.ok ? graphDecider(project, graph, terms.value) : terms;
}

/** A decider that is given no permit, and so can write nothing. */
export function rehearsePack(
  project: Declarations | undefined,
  loaded: LoadedPack,
  supportedExtensions: readonly string[] = [],
): Result<PackDecider> {
  return packDecider(loaded, rehearsalTerms(project, supportedExtensions));
}

export function rehearseGraph(
  project: ReadableProject,
  graph: Graph,
  supportedExtensions: readonly string[] = [],
): Promise<Result<GraphDecider>> {
  return graphDecider(project, graph, rehearsalTerms(project, supportedExtensions));
}
