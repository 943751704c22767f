import { choiceHint } from "../../core/diagnostic/nearest.ts";
import { EXIT, ok, type Result, recode, refuse } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { locator } from "../../core/json/locate.ts";
import { pointerTo } from "../../core/json/pointer.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { type Misfit, readShape, refuseMisfit } from "../../core/json/shape.ts";
import type { Source } from "../../core/json/source.ts";
import { showValue } from "../../core/json/stringify.ts";
import { type Json, type JsonObject, member, typeOf } from "../../core/json/value.ts";
import { JUDGED_KINDS, relayedEntries, toolPointer } from "./relayed.ts";
import {
  GOVERN_VERSION,
  type GovernConfig,
  GovernShape,
  type HookEntry,
  type Parameter,
  STATUS_TOOL,
  type ToolEntry,
} from "./shape.ts";

export interface Configured extends GovernConfig {
  readonly source: Source;
  /** As it was written, with no variable filled in. */
  readonly document: Json;
}

export function misconfigured(source: Source, pointer: string, message: string, hint?: string): Result<never> {
  const misfit: Misfit = { pointer, part: "value", message, ...(hint && { hint }) };
  return refuseMisfit(misfit, { source, code: "GOVERN-CONFIG", exit: EXIT.failed });
}

/** Every file of the governor names its version first, so that a newer one is never half understood. */
export function versionFault(source: Source, document: Json, name: string): Result<never> | undefined {
  const version = member(document, name);
  if (typeof version !== "string" || version === GOVERN_VERSION) return undefined;
  const advice = { hint: `this jpack reads "${GOVERN_VERSION}"`, location: locator(source)(`/${name}`) };
  return refuse("GOVERN-VERSION", EXIT.unsupported, `${name} ${quote(version)} is not supported`, advice);
}

export function jsonTypeOf({ type }: Parameter): "string" | "integer" | "boolean" {
  return type === "path" || type === "new-path" ? "string" : type;
}

type Fault = readonly [pointer: string, message: string, hint?: string];

function* parameterFaults(params: readonly Parameter[]): Generator<Fault> {
  for (const [index, parameter] of params.entries()) {
    const [at, type] = [`/params/${index}`, jsonTypeOf(parameter)];
    if (params.findIndex(({ name }) => name === parameter.name) < index)
      yield [`${at}/name`, `there are two parameters named ${quote(parameter.name)}`];
    if (!parameter.flag && parameter.required === false)
      yield [`${at}/required`, "a positional parameter is always required", 'add "flag": true'];
    const stray = parameter.enum?.find((value) => typeOf(value) !== (type === "integer" ? "number" : type));
    if (stray !== undefined) yield [`${at}/enum`, `${showValue(stray)} is not of the type ${quote(parameter.type)}`];
  }
}

function* policyFaults({ tier, pack, graph, allow }: ToolEntry | HookEntry): Generator<Fault> {
  if (tier === "readonly") {
    if ((pack ?? graph ?? allow) !== undefined)
      yield ["/tier", "a readonly tool is never judged, so it takes no `pack`, `graph` or `allow`"];
  } else if (pack !== undefined && graph !== undefined) yield ["/graph", "give `pack` or `graph`, not both"];
  else if ((pack ?? graph) === undefined)
    yield [
      "",
      `a tool of tier ${tier} needs a \`pack\` or a \`graph\``,
      'if it changes nothing, say "tier": "readonly"',
    ];
  else if (allow === undefined) yield ["", "the member `allow` is missing", "list the outcomes that let a call run"];
}

function* toolFaults(name: string, entry: ToolEntry, config: GovernConfig, taken: Set<string>): Generator<Fault> {
  if (name === STATUS_TOOL) yield ["", `the name ${quote(name)} is reserved`];
  yield* policyFaults(entry);
  for (const claim of entry.visibleTo?.keys() ?? [])
    if (!config.http?.claims?.includes(claim))
      yield ["/visibleTo", `no caller has the claim ${quote(claim)}`, "list it in `http.claims`"];
  if ("argv" in entry) {
    const names = entry.params.map((parameter) => parameter.name);
    for (const stray of entry.shell.filter((argument) => !names.includes(argument)))
      yield ["/shell", `there is no parameter ${quote(stray)}`, choiceHint(stray, names)];
    return yield* parameterFaults(entry.params);
  }
  const { server, name: downstream = name } = entry;
  if (!config.mcpServers?.has(server))
    yield ["/server", `\`mcpServers\` has no ${quote(server)}`, choiceHint(server, config.mcpServers?.keys() ?? [])];
  const key = JSON.stringify([server, downstream]);
  if (taken.has(key))
    yield ["", `the tool ${quote(downstream)} of ${quote(server)} is listed twice`, "callers would pick the laxer one"];
  taken.add(key);
}

function* connectionFaults({ mcpServers, http }: GovernConfig): Generator<Fault> {
  for (const [name, entry] of mcpServers ?? []) {
    const at = (key: string): string => pointerTo(["mcpServers", name, key]);
    for (const kind of JUDGED_KINDS)
      if (entry[kind] && !entry.expose?.includes(kind))
        yield [at(kind), `the server's ${kind} are not relayed`, `add "${kind}" to \`expose\``];
  }
  if (http && (http.jwksFile === undefined) === (http.jwksUri === undefined))
    yield ["/http", "give one of `jwksFile` and `jwksUri`"];
}

function* hookFaults(name: string, entry: HookEntry, { tools }: GovernConfig): Generator<Fault> {
  if (tools.has(name)) yield ["", `${quote(name)} is the name of a tool too`, "rename the tool, and give its `name`"];
  yield* policyFaults(entry);
}

function* counterFaults(counted: readonly string[], config: GovernConfig): Generator<Fault> {
  const names = [...config.tools, ...relayedEntries(config), ...config.hooks].map(([name]) => name);
  for (const [index, name] of counted.entries())
    if (!names.includes(name))
      yield [`/tools/${index}`, `there is no tool or hook ${quote(name)}`, choiceHint(name, names)];
}

function* below(place: string, faults: Iterable<Fault>): Generator<Fault> {
  for (const [pointer, ...words] of faults) yield [place + pointer, ...words];
}

function* configFaults(config: GovernConfig): Generator<Fault> {
  const taken = new Set<string>();
  for (const [name, entry] of [...config.tools, ...relayedEntries(config)])
    yield* below(toolPointer(name), toolFaults(name, entry, config, taken));
  for (const [name, entry] of config.hooks) yield* below(pointerTo(["hooks", name]), hookFaults(name, entry, config));
  for (const [name, { tools }] of config.history ?? []) yield* below(`/history/${name}`, counterFaults(tools, config));
  yield* connectionFaults(config);
}

export function readGovernConfig(source: Source): Result<Configured> {
  const parsed = readSavedJson(source);
  if (!parsed.ok) return recode(parsed, "GOVERN-CONFIG", EXIT.malformed);
  const config =
    versionFault(source, parsed.value, "governVersion") ??
    readShape(GovernShape, parsed.value, { source, code: "GOVERN-CONFIG", exit: EXIT.failed });
  if (!config.ok) return config;
  if ((member(parsed.value, "tools") ?? member(parsed.value, "hooks")) === undefined)
    return misconfigured(source, "", "the member `tools` is missing", "give `tools`, `hooks` or both");
  const [fault] = configFaults(config.value);
  if (fault) return misconfigured(source, ...fault);
  return ok({ ...config.value, source, document: parsed.value });
}

export function writtenServer({ document }: Configured, server: string): JsonObject {
  return member(member(document, "mcpServers"), server) as JsonObject;
}
