// `jpack/node`: the library with a project on disk, under its lock, its trail and its rules.
import { statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { didYouMean } from "./core/diagnostic/nearest.ts";
import { badArguments, type Failure, ok, type Result } from "./core/diagnostic/result.ts";
import { quote, quotePath } from "./core/diagnostic/text.ts";
import { existsOnDisk } from "./host/files.ts";
import { permitFor } from "./host/permit.ts";
import type * as api from "./library/api.ts";
import { isPlainObject } from "./library/foreign.ts";
import type { DecideOptions, Project, ProjectDecision, ProjectOptions } from "./library/project-api.ts";
import { publicExplanation, published } from "./library/publish.ts";
import { snapshot } from "./library/snapshot.ts";
import { CONFIG_NAME } from "./workspace/open.ts";
import { findPolicy, openService, type Policy, type Service } from "./workspace/service.ts";
import { onDisk, type Workspace } from "./workspace/workspace.ts";

export type { DecideOptions, Project, ProjectDecision, ProjectOptions } from "./library/project-api.ts";

/** What `typeof` must give for each option. A misspelt `rehearsal` must not be passed over. */
type OptionTypes = Readonly<Record<string, string>>;

const OPEN_OPTIONS: OptionTypes = { onRecord: "function", auditDir: "string", supportedExtensions: "object" };
const DECIDE_OPTIONS: OptionTypes = {
  evidence: "object",
  ref: "string",
  rehearsal: "boolean",
  explain: "boolean",
  inputs: "object",
  kind: "string",
};

function optionsFault(options: unknown, types: OptionTypes): Failure | undefined {
  if (!isPlainObject(options)) return badArguments("the options must be a plain object");
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(types, name)) {
      return badArguments(`there is no option ${quote(name)}`, didYouMean(name, Object.keys(types)));
    }
    const isRight = value === undefined || (typeof value === types[name] && value !== "");
    if (!isRight) return badArguments(`the option ${quote(name)} must be of type ${types[name]}, and not empty`);
  }
  return undefined;
}

function policyIn(service: Service, id: string, kind: DecideOptions["kind"]): Result<Policy> {
  if (kind !== undefined && kind !== "pack" && kind !== "graph") {
    return badArguments('the option `kind` must be "pack" or "graph"');
  }
  if (kind === undefined && service.packs.has(id) && service.graphs.has(id)) {
    return badArguments(`${quote(id)} is both a pack and a graph`, "give the option `kind`");
  }
  return findPolicy(service, kind ?? (service.graphs.has(id) ? "graph" : "pack"), id);
}

async function decide(
  service: Service,
  id: string,
  given: unknown,
  options: DecideOptions,
): Promise<Result<ProjectDecision>> {
  const policy = optionsFault(options, DECIDE_OPTIONS) ?? policyIn(service, String(id), options.kind);
  if (!policy.ok) return policy;
  const facts = snapshot("facts", given);
  if (!facts.ok) return facts;
  const evidence = snapshot("evidence", options.evidence);
  if (!evidence.ok) return evidence;
  const inputs = snapshot("inputs", options.inputs);
  if (!inputs.ok) return inputs;
  const { kind, identity } = policy.value;
  const served = await policy.value.decide({
    ...options,
    facts: facts.value,
    evidence: evidence.value,
    inputs: inputs.value,
  });
  if (!served.ok) return served;
  const { decision, warnings, values, explanation, rehearsal, handoffs, record, diagnostics } = served.value;
  return ok({
    ...(decision as api.Decision),
    ...(warnings && {
      warnings: warnings.map(({ node, path, message, hint }) => ({
        ...(node && { node }),
        path,
        message,
        ...(hint && { hint }),
      })),
    }),
    ...(values && { values: values as api.Values }),
    ...(explanation && { explanation: publicExplanation(explanation) }),
    ...(rehearsal && { rehearsal }),
    [kind]: { ...identity },
    ...(handoffs && { handoffs }),
    ...(record && { record }),
    ...(diagnostics && { diagnostics: diagnostics.map(({ code, message }) => ({ code, message })) }),
  });
}

/** `path` is the project's folder, or its configuration. Neither $JPACK_CONFIG nor the working folder has a say. */
function workspaceAt(path: string): Result<Workspace<"audit">> {
  if (!existsOnDisk(path)) return badArguments(`there is no project at ${quotePath(path)}: it does not exist`);
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  if (isFolder && !existsOnDisk(join(path, CONFIG_NAME)) && !existsOnDisk(join(path, "packs"))) {
    return badArguments(`there is no project at ${quotePath(path)}: it has no ${CONFIG_NAME} and no packs folder`);
  }
  const env = { ...process.env, JPACK_CONFIG: undefined };
  return ok({
    ...onDisk({ cwd: isFolder ? path : dirname(path), env }, isFolder ? undefined : basename(path)),
    command: "library",
    permit: permitFor(["audit"]),
    readStdin: () => badArguments("the library reads no stdin"),
    isConfined: false,
    omitPassedRows: false,
    proceed: async () => true,
  });
}

async function open(path: unknown, options: ProjectOptions): Promise<Result<Project>> {
  const named = path instanceof URL && path.protocol === "file:" ? fileURLToPath(path) : path;
  if (typeof named !== "string" || named === "")
    return badArguments("the project's path must be a string or a file URL");
  const workspace = optionsFault(options, OPEN_OPTIONS) ?? workspaceAt(resolve(named));
  if (!workspace.ok) return workspace;
  const { onRecord, auditDir, supportedExtensions = [] } = options;
  if (onRecord && auditDir) return badArguments("give either `onRecord` or `auditDir`, not both");
  if (!Array.isArray(supportedExtensions)) return badArguments("the option `supportedExtensions` must be an array");
  const note = (text: string): void => process.emitWarning(text, "JpackWarning");
  const service = await openService(workspace.value, {
    supportedExtensions: [...supportedExtensions],
    service: {
      onRecord: onRecord && ((text) => onRecord(JSON.parse(text), text)),
      auditDir: auditDir && resolve(auditDir),
      note,
    },
  });
  if (!service.ok) return service;
  const project = {
    decide: async (id: string, facts: unknown, given: DecideOptions = {}) =>
      published(await decide(service.value, id, facts, given)),
  };
  return ok(Object.freeze(project) as Project);
}

/** Loads a whole project and holds it to its lock. It is refused if any of its packs or graphs is. */
export async function openProject(path: string | URL, options: ProjectOptions = {}): Promise<api.Result<Project>> {
  return published(await open(path, options));
}
