import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { choiceHint } from "../../core/diagnostic/nearest.ts";
import { EXIT, type Failure, ok, type Result, recode, refuse } from "../../core/diagnostic/result.ts";
import { quote, quotePath } from "../../core/diagnostic/text.ts";
import { MIB } from "../../core/json/limits.ts";
import { locator } from "../../core/json/locate.ts";
import { pointerTo } from "../../core/json/pointer.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { digestOf } from "../../host/digest.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { compareWithLock, documentDrift, readLock } from "../../workspace/lock.ts";
import type { Project } from "../../workspace/project.ts";
import type { ShellReading } from "../shell.ts";
import { type Configured, misconfigured, readGovernConfig, writtenServer } from "./config.ts";
import { type Counter, readCounters } from "./counters.ts";
import { commandDefinition } from "./definitions.ts";
import { openGoverned } from "./open.ts";
import { digestOfJson, isSame, type Pin, type Pins, readPins } from "./pins.ts";
import { graphPolicy, type Policy, packPolicy } from "./policy.ts";
import { relayedDefinition, relayedEntries, relayedKind, toolPointer } from "./relayed.ts";
import { GOVERN_NAME, type HookEntry, type ServerEntry, type ToolEntry } from "./shape.ts";

/** Something whose calls are judged. */
export interface Governed<Entry extends Judged = Judged> {
  /** As callers see it. */
  readonly name: string;
  readonly entry: Entry;
  /** Absent if it is readonly. */
  readonly policy: Policy | undefined;
  /** Of everything but the call that a verdict rests on. */
  readonly digests: JsonObject;
}

type Judged = Pick<HookEntry, "tier" | "pack" | "graph" | "allow">;

export interface Tool extends Governed<ToolEntry> {
  /** A command's own, or a server tool's pinned one. */
  readonly definition: JsonObject | undefined;
  /** Whether the pin was made for another server entry than today's. */
  readonly serverChanged: boolean;
}

export type Hook = Governed<HookEntry>;

/** The governor's own files, and the project whose packs judge. */
interface Sources {
  readonly project: Project;
  readonly config: Configured;
  readonly pins: Pins;
}

/** Everything that the governor reads. */
export interface Setup extends Sources {
  readonly tools: ReadonlyMap<string, Tool>;
  readonly hooks: ReadonlyMap<string, Hook>;
  readonly counters: readonly Counter[];
  /** Loaded only if a tool or a hook has `shell`. */
  readonly readCommands: ((line: string) => ShellReading) | undefined;
}

/** Where paths are confined and children start, for a server, a tool or a hook. */
export function rootOf({ project, config }: Sources, entry: ServerEntry | ToolEntry | HookEntry): string {
  const owner = "server" in entry ? config.mcpServers?.get(entry.server) : entry;
  const own = owner && "root" in owner ? owner.root : undefined;
  return resolve(project.folder.root, own ?? config.root ?? ".");
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function rootFault({ project, config }: Sources): Result<never> | undefined {
  const owners = [
    { place: [], entry: config },
    ...Array.from(config.mcpServers ?? [], ([name, entry]) => ({ place: ["mcpServers", name], entry })),
    ...Array.from(config.tools, ([name, entry]) => ({ place: ["tools", name], entry })),
  ];
  for (const { place, entry } of owners) {
    const root = "root" in entry ? entry.root : undefined;
    if (root === undefined || isFolder(resolve(project.folder.root, root))) continue;
    const hint = `it is relative to the folder of ${GOVERN_NAME}`;
    return misconfigured(config.source, pointerTo([...place, "root"]), `there is no folder ${quotePath(root)}`, hint);
  }
  return undefined;
}

async function policyFor(
  { project, config }: Sources,
  pointer: string,
  entry: Judged,
): Promise<Result<Policy | undefined>> {
  const [kind, id] = entry.graph === undefined ? ["pack", entry.pack] : ["graph", entry.graph];
  if (id === undefined) return ok(undefined);
  const policy = await (kind === "pack" ? packPolicy : graphPolicy)(project, id);
  if (!policy.ok) {
    const location = policy.refusal.location ?? locator(config.source)(`${pointer}/${kind}`);
    return { ok: false, refusal: { ...policy.refusal, location, evaluationError: undefined } };
  }
  const { outcomes } = policy.value;
  const stray = entry.allow?.find((outcome) => !outcomes.includes(outcome));
  if (stray === undefined) return policy;
  const message = `the ${kind} ${quote(id)} has no outcome ${quote(stray)}`;
  return misconfigured(config.source, `${pointer}/allow`, message, choiceHint(stray, outcomes));
}

/** Loads the pack or graph of the entry that stands at `pointer` in the configuration. */
async function governedBy<Entry extends Judged>(
  sources: Sources,
  { name, pointer, entry, pin }: { name: string; pointer: string; entry: Entry; pin?: Pin | undefined },
): Promise<Result<Governed<Entry>>> {
  const { project, config } = sources;
  const policy = await policyFor(sources, pointer, entry);
  if (!policy.ok) return policy;
  const documents = policy.value?.documents.map(({ kind, id, source }) => [`${kind}:${id}`, digestOf(source.bytes)]);
  const digests = {
    config: digestOf(config.source.bytes),
    project: project.config ? digestOf(project.config.bytes) : null,
    pin: pin ? digestOfJson(pin) : null,
    documents: Object.fromEntries(documents ?? []),
  };
  return ok({ name, entry, policy: policy.value, digests });
}

async function toolFor(sources: Sources, name: string, entry: ToolEntry): Promise<Result<Tool>> {
  const pin = "server" in entry && !relayedKind(name) ? sources.pins.get(name) : undefined;
  const governed = await governedBy(sources, { name, pointer: toolPointer(name), entry, pin });
  if (!governed.ok) return governed;
  return ok({
    ...governed.value,
    definition: "argv" in entry ? commandDefinition(name, entry) : (relayedDefinition(name) ?? pin?.definition),
    serverChanged:
      pin !== undefined && "server" in entry && !isSame(pin.server, writtenServer(sources.config, entry.server)),
  });
}

/** Loads all that the configuration names. */
export async function setupFrom({ project, config, pins }: Sources): Promise<Result<Setup>> {
  const sources = { project, config, pins };
  const misplaced = rootFault(sources);
  if (misplaced) return misplaced;
  const tools = new Map<string, Tool>();
  for (const [name, entry] of [...config.tools, ...relayedEntries(config)]) {
    const tool = await toolFor(sources, name, entry);
    if (!tool.ok) return tool;
    tools.set(name, tool.value);
  }
  const hooks = new Map<string, Hook>();
  for (const [name, entry] of config.hooks) {
    const hook = await governedBy(sources, { name, pointer: pointerTo(["hooks", name]), entry });
    if (!hook.ok) return hook;
    hooks.set(name, hook.value);
  }
  const counters = await readCounters(config, (name) => tools.get(name)?.definition);
  if (!counters.ok) return counters;
  const readsShell = [...config.tools.values(), ...config.hooks.values()].some(({ shell }) => shell.length > 0);
  const readCommands = readsShell ? (await import("../shell.ts")).readCommands : undefined;
  return ok({ ...sources, tools, hooks, counters: counters.value, readCommands });
}

export async function setupOf(project: Project): Promise<Result<Setup>> {
  const source = project.folder.read(GOVERN_NAME, MIB);
  if (!source.ok) return recode(source, "GOVERN-CONFIG-READ", EXIT.io);
  const config = readGovernConfig(source.value);
  if (!config.ok) return config;
  const pins = readPins(project.folder);
  return pins.ok ? setupFrom({ project, config: config.value, pins: pins.value }) : pins;
}

/** Reads the setup without holding it to the lock, as a rehearsal of an edit must. */
export async function readSetup(around: Surroundings, configPath: string | undefined): Promise<Result<Setup>> {
  const project = openGoverned(around, configPath);
  return project.ok ? setupOf(project.value) : project;
}

export function lockFault({ project, config, tools, hooks }: Setup): Failure | undefined {
  const hint = "review the project, then run `jpack packs lock`";
  const mismatch = (detail: string): Failure => refuse("LOCK-VERIFY", EXIT.failed, detail, { hint });
  if (!project.config && existsSync(join(project.folder.root, "jpack.lock.json")))
    return mismatch("there is a jpack.lock.json, but the jpack.json that it locks is gone");
  const lock = readLock(project);
  if (!lock.ok) return lock;
  const locked = lock.value;
  if (!locked) {
    if (!project.requireReviewed && !config.reload) return undefined;
    const message = `the project sets ${project.requireReviewed ? "requireReviewed" : "`reload`"}, and has no lock`;
    return refuse("LOCK-REVIEW-REQUIRED", EXIT.failed, message, { hint });
  }
  // The files are read again for the comparison, so the bytes that will judge are checked as well.
  const loaded = [...tools.values(), ...hooks.values()].flatMap(({ policy }) => policy?.documents ?? []);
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
