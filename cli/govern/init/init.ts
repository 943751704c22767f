import { mkdirSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { attempt } from "../../audit/fault.ts";
import { EXIT, ok, type Result, refuse, withHint } from "../../core/diagnostic/result.ts";
import { quote, quotePath } from "../../core/diagnostic/text.ts";
import { MIB } from "../../core/json/limits.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { sourceFromText } from "../../core/json/source.ts";
import { stringify } from "../../core/json/stringify.ts";
import { isObject, type JsonObject, member } from "../../core/json/value.ts";
import { folderAt } from "../../host/files.ts";
import { readRegularFile } from "../../host/read-file.ts";
import { replaceFile, writeNewFile } from "../../host/write-file.ts";
import { hasLock } from "../../workspace/lock.ts";
import { CONFIG_NAME, projectIn } from "../../workspace/open.ts";
import type { Project } from "../../workspace/project.ts";
import { type Answer, answer, type Workspace } from "../../workspace/workspace.ts";
import { declaredArguments } from "../judge/names.ts";
import { withCatalog } from "../process.ts";
import { rehearse } from "../scenarios.ts";
import { readGovernConfig } from "../setup/config.ts";
import { commandFor } from "../setup/open.ts";
import { PINS_NAME, pinsText } from "../setup/pins.ts";
import { type Setup, setupFrom, setupOf } from "../setup/setup.ts";
import { GOVERN_NAME, GOVERN_VERSION, STATUS_TOOL, type Tier } from "../setup/shape.ts";
import { ledgerInMemory } from "../state/ledger.ts";
import type { ServerCheck } from "../tools/downstream.ts";
import { type Imported, importServers } from "./servers.ts";
import { exampleFor, STARTER_TABLE } from "./starter.ts";

const PACK_ID = "agent";
const TABLE_PATH = `packs/${PACK_ID}.pack.md`;
const SCENARIO_PATH = `matrices/${PACK_ID}.calls.jsonl`;
const CODE = "GOVERN-INIT";
const NAME_LENGTH = 64;
const PATH_ARGUMENT = /^(?:source|destination|(?:.*_)?(?:paths?|dir|directory)|.*Paths?)$/;

type InitWorkspace = Workspace<"new-file">;

interface FoundTool {
  /** As the agent will see it. */
  readonly name: string;
  readonly server: string;
  readonly paths: readonly string[];
  /** What the server's annotations claim. Nothing is configured from it. */
  readonly suggestedTier: Tier;
}

interface Offered extends FoundTool {
  readonly definition: JsonObject;
}

export interface InitReport {
  readonly status: "created" | "partial";
  readonly files: readonly string[];
  readonly tools: readonly FoundTool[];
  readonly leftOut: Imported["leftOut"];
  readonly warnings: readonly string[];
  /** The command that starts the governor from any folder. */
  readonly serve: string;
}

/** By MCP's defaults a tool is destructive unless it says otherwise, so only an explicit claim counts here. */
function suggestedTier({ annotations }: JsonObject): Tier {
  if (member(annotations, "readOnlyHint") === true) return "readonly";
  return member(annotations, "destructiveHint") === true ? "irreversible" : "c2";
}

function freeName(wanted: string, taken: Set<string>): string {
  const stem = wanted.replace(/[^A-Za-z0-9_-]/g, "_").slice(0, NAME_LENGTH) || "tool";
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem.slice(0, NAME_LENGTH - 8)}_${number}`;
  taken.add(name);
  return name;
}

function offeredTools(checks: ReadonlyMap<string, ServerCheck>, { fileServers }: Imported): Offered[] {
  const all = [...checks].flatMap(([server, check]) =>
    [...(check.state === "ONLINE" ? check.tools : [])].flatMap(([own, [definition, twin]]) =>
      definition && !twin ? { server, own, definition } : [],
    ),
  );
  const taken = new Set([STATUS_TOOL]);
  return all.map(({ server, own, definition }) => {
    const isShared = own === STATUS_TOOL || all.some((other) => other.own === own && other.server !== server);
    const names = fileServers.has(server) ? Object.keys(declaredArguments(definition)) : [];
    return {
      name: freeName(isShared ? `${server}_${own}` : own, taken),
      server,
      paths: names.filter((name) => PATH_ARGUMENT.test(name)),
      suggestedTier: suggestedTier(definition),
      definition,
    };
  });
}

function entryFor({ name, server, paths, definition }: Offered): JsonObject {
  return {
    server,
    ...(definition.name !== name && { name: definition.name ?? name }),
    ...(paths.length > 0 && { paths }),
    pack: PACK_ID,
    allow: ["run"],
  };
}

function configText(root: string, servers: Iterable<readonly [string, JsonObject]>, tools: readonly Offered[]): string {
  const config = {
    governVersion: GOVERN_VERSION,
    ...(root !== "" && { root }),
    mcpServers: Object.fromEntries(servers),
    tools: Object.fromEntries(tools.map((tool) => [tool.name, entryFor(tool)])),
  };
  return `${stringify(config, { indent: true })}\n`;
}

/** Starts each server once, to ask for its tools. */
async function checkServers(
  project: Project,
  text: string,
  workspace: InitWorkspace,
): Promise<Result<Map<string, ServerCheck>>> {
  const config = readGovernConfig(sourceFromText(GOVERN_NAME, text));
  const setup = config.ok ? await setupFrom({ project, config: config.value, pins: new Map() }) : config;
  return setup.ok ? withCatalog(setup.value, workspace, (catalog) => ok(catalog.lastChecks())) : setup;
}

/** One line for each tool whose arguments could be made up. */
function scenarioText(setup: Setup): string {
  const calls = Array.from(setup.tools.values(), ({ name, definition }) => ({
    tool: name,
    arguments: exampleFor(definition?.inputSchema ?? null),
    expect: "HOLD",
  }));
  const held = calls.filter((call) => rehearse(setup, ledgerInMemory(), call, Date.now()).verdict === "HOLD");
  const lines = held.length > 0 ? held : calls.map((call) => ({ ...call, expect: "VOID" }));
  return lines.map((line) => `${stringify(line)}\n`).join("");
}

/** A project with a configuration has only the packs that it declares. */
function declareTable({ config, folder }: Project): Result<void> {
  const document = config && readSavedJson(config);
  if (!document?.ok || !isObject(document.value)) return ok(undefined);
  const { packs } = document.value;
  const declared = { ...document.value, packs: { ...(isObject(packs) && packs), [PACK_ID]: { path: TABLE_PATH } } };
  const text = `${stringify(declared, { indent: true })}\n`;
  return attempt(CODE, `cannot write ${CONFIG_NAME}`, () => replaceFile(join(folder.root, CONFIG_NAME), text));
}

/** All of the files, or none. */
async function writeAll(
  project: Project,
  files: ReadonlyMap<string, string>,
  workspace: InitWorkspace,
): Promise<Result<void>> {
  const { cwd, permit } = workspace;
  const written: string[] = [];
  function write(path: string, text: string): Result<unknown> {
    const made = attempt(CODE, `cannot write ${quotePath(path)}`, () =>
      mkdirSync(dirname(join(cwd, path)), { recursive: true }),
    );
    const done = made.ok ? writeNewFile(permit, { cwd, path, text, code: CODE }) : made;
    if (done.ok) written.push(path);
    return done;
  }
  async function writeEach(): Promise<Result<unknown>> {
    for (const [path, text] of files) {
      const done = write(path, text);
      if (!done.ok) return done;
    }
    const packs = [...project.packs, { id: PACK_ID, path: TABLE_PATH, matrices: [], facts: [], evidence: [] }];
    const setup = await setupOf({ ...project, packs });
    const tested = setup.ok ? write(SCENARIO_PATH, scenarioText(setup.value)) : setup;
    return tested.ok ? declareTable(project) : tested;
  }
  const done = await writeEach();
  if (done.ok) return ok(undefined);
  for (const path of written) rmSync(join(cwd, path), { force: true });
  return done;
}

/** Sets up a governor in the working folder, for the servers that the client's file at `from` lists. */
export async function initGovernor(from: string, workspace: InitWorkspace): Promise<Result<Answer<InitReport>>> {
  const { cwd, env } = workspace;
  const folder = folderAt(cwd, ".");
  const declared = projectIn(folder);
  if (!declared.ok) return declared;
  const project = { ...declared.value, folder };
  const paths = [GOVERN_NAME, PINS_NAME, TABLE_PATH, SCENARIO_PATH];
  const taken = paths.find((path) => folder.exists(path)) ?? project.packs.find(({ id }) => id === PACK_ID)?.path;
  if (taken !== undefined)
    return refuse(CODE, EXIT.io, `${quotePath(taken)} is in the way, and nothing was written`, {
      hint: "run it in a new folder, with --from",
    });

  const source = readRegularFile(resolve(cwd, from), from, MIB);
  if (!source.ok) return withHint(source, "--from names the file in which your client lists its `mcpServers`");
  const clientFolder = dirname(resolve(cwd, from));
  const imported = importServers(source.value, clientFolder, env);
  if (!imported.ok) return imported;
  const root = relative(cwd, clientFolder);
  const checks = await checkServers(project, configText(root, imported.value.servers, []), workspace);
  if (!checks.ok) return checks;

  const offline = [...checks.value].flatMap(([name, check]) =>
    check.state === "OFFLINE" ? { name, reason: `it is OFFLINE: ${check.reason}` } : [],
  );
  const leftOut = [...imported.value.leftOut, ...offline];
  const tools = offeredTools(checks.value, imported.value);
  if (tools.length === 0) {
    const causes = leftOut.map(({ name, reason }) => `; ${quote(name)} was left out, as ${reason}`).join("");
    return refuse(CODE, EXIT.failed, `no server of ${quotePath(from)} lists a tool${causes}`);
  }
  const servers = new Map([...imported.value.servers].filter(([name]) => checks.value.get(name)?.state === "ONLINE"));
  const pins = new Map(
    tools.map(({ name, server, definition }) => [name, { server: servers.get(server) ?? {}, definition }]),
  );
  const files = new Map([
    [GOVERN_NAME, configText(root, servers, tools)],
    [PINS_NAME, pinsText(pins)],
    [TABLE_PATH, STARTER_TABLE],
  ]);
  const written = await writeAll(project, files, workspace);
  if (!written.ok) return written;

  const relock = hasLock(project) ? ", so run `jpack packs lock`" : "";
  const warnings = [
    ...imported.value.notes,
    ...(project.config ? [`the table was added to ${CONFIG_NAME}${relock}`] : []),
  ];
  const report: InitReport = {
    status: leftOut.length > 0 ? "partial" : "created",
    files: paths,
    tools: tools.map(({ definition: _, ...tool }) => tool),
    leftOut,
    warnings,
    serve: commandFor(project),
  };
  return answer(report, EXIT.ok, { warnings });
}
