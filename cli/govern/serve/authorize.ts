import type { Failure, Result } from "../../core/diagnostic/result.ts";
import type { Json, JsonObject } from "../../core/json/value.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { deny } from "../denial.ts";
import { type Caller, type Prepared, prepare } from "../judge/facts.ts";
import { type Judgment, judge, objectionOf, type Verdict } from "../judge/verdict.ts";
import type { Setup, Tool } from "../setup/setup.ts";
import type { State } from "../state/folder.ts";
import { claimHold } from "../state/holds.ts";
import type { Catalog } from "../tools/catalog.ts";
import { commandSender } from "../tools/command.ts";
import { requestFor, type Send } from "../tools/dispatch.ts";

export interface GovernorContext {
  readonly setup: Setup;
  readonly catalog: Catalog;
  readonly state: State;
  readonly env: Surroundings["env"];
}

/** How far a call got. Only one that may run has `send`. */
export type Authorization = {
  readonly verdict: Verdict;
  readonly facts?: JsonObject;
  readonly judgment?: Judgment;
  readonly holdId?: string;
} & ({ readonly send: Send } | { readonly failure: Failure });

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
  if ("argv" in tool.entry) return commandSender({ cwd: setup.project.folder.root, env }, tool.entry, call.argv);
  const server = catalog.of(caller).serverOf(tool);
  if (!server) return deny("OFFLINE", "the server is OFFLINE");
  return { ok: true, value: (dispatch) => server.request(requestFor(tool, definition, call.arguments), dispatch) };
}

/** Pin, arguments, verdict, approval. It is synchronous, so nothing in this process can change between the steps. */
export function authorize(context: GovernorContext, tool: Tool, given: Json, caller: Caller): Authorization {
  const definition = context.catalog.of(caller).definitionOf(tool);
  if (!definition.ok) return voided(definition);
  const prepared = prepare(context.setup, tool, definition.value, given, caller);
  if (!prepared.ok) return voided(prepared);
  const sender = senderFor(context, tool, definition.value, prepared.value, caller);
  if (!sender.ok) return voided(sender);

  const { facts } = prepared.value;
  const judgment = judge(tool, facts);
  const judged = { verdict: judgment.verdict, facts, judgment };
  if (judgment.verdict === "SEAL" || tool.entry.tier === "c1") return { ...judged, send: sender.value };
  if (judgment.verdict === "VOID") return { ...judged, failure: objectionOf(judgment) };

  const call = { tool: tool.name, arguments: prepared.value.arguments, caller, digests: tool.digests };
  const hold = claimHold(context.state, call);
  if (!hold.ok) return { ...judged, verdict: "VOID", failure: hold };
  const { id: holdId, state, expiresAt } = hold.value;
  switch (state) {
    case "approved":
      return { ...judged, verdict: "SEAL", facts: { ...facts, approved: true }, holdId, send: sender.value };
    case "rejected":
      return {
        ...judged,
        verdict: "VOID",
        holdId,
        failure: deny("REJECTED", `a person rejected this call, until ${expiresAt}`),
      };
    case "pending": {
      const hint = `ask them to run \`jpack govern approve ${holdId}\`, then repeat the identical call`;
      return { ...judged, holdId, failure: deny("HELD", "this call waits for a person's approval", hint) };
    }
  }
}
