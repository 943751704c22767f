import type { Failure, Result } from "../../core/diagnostic/result.ts";
import type { Json, JsonObject } from "../../core/json/value.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { deny } from "../denial.ts";
import type { Sender } from "../judge/counting.ts";
import { judgeAndCount, type Ruled } from "../judge/enforce.ts";
import type { Caller, Prepared } from "../judge/facts.ts";
import { prepare } from "../judge/prepare.ts";
import { rootOf, type Setup, type Tool } from "../setup/setup.ts";
import type { State } from "../state/folder.ts";
import type { Catalog } from "../tools/catalog.ts";
import { commandSender } from "../tools/command.ts";
import { requestFor, type Send } from "../tools/dispatch.ts";

export interface GovernorContext {
  readonly setup: Setup;
  readonly catalog: Catalog;
  readonly state: State;
  readonly env: Surroundings["env"];
}

/** Only a call that may run has `send`. */
export type Authorization = Omit<Ruled, "failure"> & ({ readonly send: Send } | { readonly failure: Failure });

export function voided(failure: Failure): Authorization {
  return { verdict: "VOID", failure };
}

function senderFor(
  { setup, catalog, env }: GovernorContext,
  tool: Tool,
  definition: JsonObject,
  call: Prepared,
  caller: Caller,
): Result<Send> {
  if ("argv" in tool.entry) return commandSender({ cwd: rootOf(setup, tool.entry), env }, tool.entry, call.argv);
  const server = catalog.of(caller).serverOf(tool);
  if (!server) return deny("OFFLINE", "the server is OFFLINE");
  return { ok: true, value: (dispatch) => server.request(requestFor(tool, definition, call.arguments), dispatch) };
}

/** Pin, arguments, verdict, approval. It is synchronous, so nothing in this process can change between the steps. */
export function authorize(context: GovernorContext, tool: Tool, given: Json, from: Sender): Authorization {
  const { caller } = from;
  const definition = context.catalog.of(caller).definitionOf(tool);
  if (!definition.ok) return voided(definition);
  const prepared = prepare(context.setup, tool, definition.value, given, caller);
  if (!prepared.ok) return voided(prepared);
  const sender = senderFor(context, tool, definition.value, prepared.value, caller);
  if (!sender.ok) return voided(sender);
  const { failure, ...ruled } = judgeAndCount(context, tool, prepared.value, from);
  return failure ? { ...ruled, failure } : { ...ruled, send: sender.value };
}
