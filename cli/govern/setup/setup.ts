import { existsSync } from "node:fs";
import { join } from "node:path";
import { choiceHint } from "../../core/diagnostic/nearest.ts";
import { EXIT, type Failure, ok, type Result, recode, refuse } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { MIB } from "../../core/json/limits.ts";
import { locator } from "../../core/json/locate.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { digestOf } from "../../host/digest.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { compareWithLock, documentDrift, readLock } from "../../workspace/lock.ts";
import type { Project } from "../../workspace/project.ts";
import { type Configured, misconfigured, readGovernConfig, writtenServer } from "./config.ts";
import { commandDefinition } from "./definitions.ts";
import { openGoverned } from "./open.ts";
import { digestOfJson, isSame, type Pins, readPins } from "./pins.ts";
import { graphPolicy, type Policy, packPolicy } from "./policy.ts";
import { relayedDefinition, relayedEntries, relayedKind, toolPointer } from "./relayed.ts";
import { GOVERN_NAME, type ToolEntry } from "./shape.ts";

export interface Tool {
  /** As callers see it. */
  readonly name: string;
  readonly entry: ToolEntry;
  /** Absent for a readonly tool. */
  readonly policy: Policy | undefined;
  /** A command's own, or a server tool's pinned one. */
  readonly definition: JsonObject | undefined;
  /** Whether the pin was made for another server entry than today's. */
  readonly serverChanged: boolean;
  /** Of everything but the call that a verdict rests on. */
  readonly digests: JsonObject;
}

/** Everything that the governor reads, which it does once. */
export interface Setup {
  readonly project: Project;
  readonly config: Configured;
  readonly pins: Pins;
  readonly tools: ReadonlyMap<string, Tool>;
}

async function policyFor(
  setup: Omit<Setup, "tools">,
  name: string,
  entry: ToolEntry,
): Promise<Result<Policy | undefined>> {
  const { project, config } = setup;
  const [kind, id] = entry.graph === undefined ? ["pack", entry.pack] : ["graph", entry.graph];
  if (id === undefined) return ok(undefined);
  const policy = await (kind === "pack" ? packPolicy : graphPolicy)(project, id);
  if (!policy.ok) {
    const location = policy.refusal.location ?? locator(config.source)(`${toolPointer(name)}/${kind}`);
    return { ok: false, refusal: { ...policy.refusal, location, evaluationError: undefined } };
  }
  const { outcomes } = policy.value;
  const stray = entry.allow?.find((outcome) => !outcomes.includes(outcome));
  if (stray === undefined) return policy;
  const message = `the ${kind} ${quote(id)} has no outcome ${quote(stray)}`;
  return misconfigured(config.source, `${toolPointer(name)}/allow`, message, choiceHint(stray, outcomes));
}

function toolFor(
  { project, config, pins }: Omit<Setup, "tools">,
  name: string,
  entry: ToolEntry,
  policy: Policy | undefined,
): Tool {
  const pin = "server" in entry && !relayedKind(name) ? pins.get(name) : undefined;
  const documents = policy?.documents.map(({ kind, id, source }) => [`${kind}:${id}`, digestOf(source.bytes)]);
  return {
    name,
    entry,
    policy,
    definition: "argv" in entry ? commandDefinition(name, entry) : (relayedDefinition(name) ?? pin?.definition),
    serverChanged: pin !== undefined && "server" in entry && !isSame(pin.server, writtenServer(config, entry.server)),
    digests: {
      config: digestOf(config.source.bytes),
      project: project.config ? digestOf(project.config.bytes) : null,
      pin: pin ? digestOfJson(pin) : null,
      documents: Object.fromEntries(documents ?? []),
    },
  };
}

/** Reads the setup without holding it to the lock, as a rehearsal of an edit must. */
export async function readSetup(around: Surroundings, configPath: string | undefined): Promise<Result<Setup>> {
  const project = openGoverned(around, configPath);
  if (!project.ok) return project;
  const source = project.value.folder.read(GOVERN_NAME, MIB);
  if (!source.ok) return recode(source, "GOVERN-CONFIG-READ", EXIT.io);
  const config = readGovernConfig(source.value);
  if (!config.ok) return config;
  const pins = readPins(project.value.folder);
  if (!pins.ok) return pins;
  const read = { project: project.value, config: config.value, pins: pins.value };
  const tools = new Map<string, Tool>();
  for (const [name, entry] of [...config.value.tools, ...relayedEntries(config.value)]) {
    const policy = await policyFor(read, name, entry);
    if (!policy.ok) return policy;
    tools.set(name, toolFor(read, name, entry, policy.value));
  }
  return ok({ ...read, tools });
}

function lockFault({ project, tools }: Setup): Failure | undefined {
  const hint = "review the project, then run `jpack packs lock`";
  const mismatch = (detail: string): Failure => refuse("LOCK-VERIFY", EXIT.failed, detail, { hint });
  if (!project.config && existsSync(join(project.folder.root, "jpack.lock.json")))
    return mismatch("there is a jpack.lock.json, but the jpack.json that it locks is gone");
  const lock = readLock(project);
  if (!lock.ok) return lock;
  const locked = lock.value;
  if (!locked) {
    const message = "the project sets requireReviewed, and has no lock";
    return project.requireReviewed ? refuse("LOCK-REVIEW-REQUIRED", EXIT.failed, message, { hint }) : undefined;
  }
  // The files are read again for the comparison, so the bytes that will judge are checked as well.
  const loaded = [...tools.values()].flatMap(({ policy }) => policy?.documents ?? []);
  const [drift] = [
    ...compareWithLock(project, locked).findings,
    ...loaded.flatMap((document) => documentDrift(locked, document, ok(document.source))),
  ];
  return drift && refuse("LOCK-VERIFY", EXIT.failed, drift.detail, { hint: drift.hint ?? hint });
}

export async function readReviewedSetup(around: Surroundings, configPath: string | undefined): Promise<Result<Setup>> {
  const setup = await readSetup(around, configPath);
  return (setup.ok && lockFault(setup.value)) || setup;
}
