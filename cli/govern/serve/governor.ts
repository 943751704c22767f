import { newRunId } from "../../audit/stamp.ts";
import { describeProblem, type Failure, ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../../core/json/value.ts";
import { Flawed } from "../../protocol/jsonrpc/members.ts";
import { RPC } from "../../protocol/jsonrpc/message.ts";
import { causeOf, deny } from "../denial.ts";
import type { Sender } from "../judge/counting.ts";
import { callRecord } from "../judge/enforce.ts";
import { type Caller, LOCAL_CALLER } from "../judge/facts.ts";
import { LIMITS } from "../limits.ts";
import { digestOfJson } from "../setup/pins.ts";
import { reloader } from "../setup/reload.ts";
import type { Setup, Tool } from "../setup/setup.ts";
import { STATUS_TOOL } from "../setup/shape.ts";
import type { State } from "../state/folder.ts";
import { takeBack } from "../state/history.ts";
import type { Hold } from "../state/hold-file.ts";
import { record } from "../state/log.ts";
import { Catalog, findTool } from "../tools/catalog.ts";
import type { Dispatch, Reply } from "../tools/dispatch.ts";
import { NEVER_STARTED, Queue, rateLimiter } from "./admission.ts";
import { type Authorization, authorize, type GovernorContext, voided } from "./authorize.ts";
import { HoldNotices, ruledOnWithin } from "./holding.ts";
import { refusalReply } from "./refusal.ts";
import { Relay } from "./relay.ts";

export interface Call extends Omit<Dispatch, "timeoutMs">, Sender {
  readonly name: string;
  readonly arguments: Json | Flawed;
  /** Whether it reads a resource or gets a prompt. */
  readonly relayed?: boolean;
}

function untilAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => resolve(), { once: true });
    void work.then(resolve);
  });
}

/** Stands between callers and tools, whatever the transport. */
export class Governor implements GovernorContext {
  /** A reload replaces it with one that differs only in its packs and graphs. */
  setup: Setup;
  readonly catalog: Catalog;
  readonly state: State;
  readonly relay: Relay;
  readonly env: GovernorContext["env"];
  /** Called when the tools that callers are shown have changed. */
  readonly listeners = new Set<() => void>();
  private readonly warn: (message: string) => void;
  private readonly queue = new Queue();
  private readonly overRate = rateLimiter();
  private readonly calls = new Map<AbortController, Promise<Reply>>();
  private readonly notices: HoldNotices;
  private readonly reload: (() => Promise<Setup>) | undefined;
  private shown: string | undefined;
  private closing = false;

  constructor(setup: Setup, state: State, env: GovernorContext["env"], warn: (message: string) => void) {
    this.setup = setup;
    this.state = state;
    this.env = env;
    this.warn = warn;
    this.notices = new HoldNotices(setup, env, warn);
    this.reload = reloader(setup, warn);
    this.relay = new Relay(this, warn);
    this.catalog = new Catalog(setup, env, () => this.announce(), this.relay);
  }

  /** Connects to the servers, and tells the owner of each tool that callers will not see. */
  async start(): Promise<void> {
    await this.catalog.check();
    const usable = Array.from(this.setup.tools.values(), (tool) => this.catalog.definitionOf(tool));
    const problems = new Set(usable.flatMap((tool) => (tool.ok ? [] : describeProblem(tool.refusal))));
    if (!this.closing) problems.forEach((problem) => void this.warn(problem));
  }

  async list(caller: Caller = LOCAL_CALLER): Promise<JsonObject[]> {
    // A server that hangs must not cost a caller the other tools. If it answers later, that is announced.
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), LIMITS.listWaitMs);
    await untilAborted(this.catalog.of(caller).settled(), patience.signal);
    clearTimeout(timer);
    this.shown ??= this.names();
    return [...this.catalog.of(caller).listing(caller), STATUS_DEFINITION];
  }

  call(call: Call): Promise<Reply> {
    const controller = new AbortController();
    if (this.closing || call.signal.aborted) controller.abort();
    call.signal.addEventListener("abort", () => controller.abort(), { once: true });
    const reply = this.admit({ ...call, signal: controller.signal }).finally(() => this.calls.delete(controller));
    this.calls.set(controller, reply);
    return reply;
  }

  /** Admits nothing more, cancels every call, and resolves once no child is left and the log is complete. */
  async close(): Promise<void> {
    this.closing = true;
    for (const controller of this.calls.keys()) controller.abort();
    await Promise.allSettled([...this.calls.values(), this.catalog.close()]);
    await this.notices.close();
  }

  /** A tool that is shown has its pinned definition, so the names say it all. */
  private names(): string {
    return this.catalog.readyNames();
  }

  private announce(): void {
    if (this.shown === undefined || this.shown === this.names()) return;
    this.shown = this.names();
    for (const listener of this.listeners) listener();
  }

  private async admit(call: Call): Promise<Reply> {
    const { name, arguments: given, caller, signal } = call;
    const tool = findTool(this.setup, name, caller, call.relayed);
    const refuse = (failure: Failure): Promise<Reply> => this.conclude(call, tool, voided(failure));
    const overRate = this.overRate(caller.subject);
    // A flood must not fill the disk with its arguments.
    if (overRate) return this.conclude({ ...call, arguments: null }, tool, voided(overRate));
    if (!tool && name !== STATUS_TOOL) {
      const unknown = deny("UNKNOWN-TOOL", `there is no tool ${quote(name)}`);
      await refuse(unknown);
      return { error: { code: RPC.params, message: unknown.refusal.message } };
    }
    if (given instanceof Flawed) return refuse(deny("ARGUMENTS", given.problem));
    if (!tool)
      return this.conclude(
        call,
        tool,
        signal.aborted ? voided(NEVER_STARTED) : authorizeStatus(this.catalog.of(caller), given, caller),
      );

    // A call that waits for a person gives up its place in the queue, and is then judged afresh.
    const deadline = performance.now() + this.setup.config.holdWaitMs;
    for (;;) {
      const { reply, hold } = await this.takeTurn(call, tool, given);
      if (hold?.state !== "pending" || !(await ruledOnWithin(this.state.folder, hold, deadline, signal))) return reply;
    }
  }

  private async takeTurn(call: Call, queued: Tool, given: Json): Promise<{ reply: Reply; hold?: Hold | undefined }> {
    const { caller, signal } = call;
    const server = this.catalog.of(caller).serverOf(queued);
    const turn = await this.queue.enter(server === undefined, signal);
    if (!turn.ok) return { reply: await this.conclude(call, queued, voided(turn)) };
    try {
      const pending = signal.aborted ? undefined : server?.pending();
      if (pending) await untilAborted(pending, signal);
      if (this.reload) this.setup = await this.reload();
      const tool = this.setup.tools.get(queued.name) ?? queued;
      const authorization = signal.aborted ? voided(NEVER_STARTED) : this.judge(tool, given, call);
      return { reply: await this.conclude(call, tool, authorization), hold: authorization.claim?.hold };
    } finally {
      turn.value();
    }
  }

  private judge(tool: Tool, given: Json, from: Sender): Authorization {
    try {
      return authorize(this, tool, given, from);
    } catch (thrown) {
      return voided(deny("INTERNAL", `the governor has a fault: ${causeOf(thrown)}`));
    }
  }

  private log(kind: "call" | "result", members: object): Result<void> {
    const logged = record(this.state, kind, members);
    if (!logged.ok) this.warn(describeProblem(logged.refusal));
    return logged;
  }

  /** Records the call and then, if it may run, sends it. This is the only place that does. */
  private async conclude(call: Call, tool: Tool | undefined, authorization: Authorization): Promise<Reply> {
    const { verdict, judgment, claim, postings } = authorization;
    const holdId = claim?.hold.id;
    const callId = newRunId();
    const given = call.arguments instanceof Flawed ? null : call.arguments;
    const logged = this.log("call", callRecord(callId, { ...call, arguments: given }, tool, authorization));
    if (claim?.isNew) this.notices.send(claim.hold);
    if (!logged.ok) {
      takeBack(this.state, postings);
      return refusalReply({ callId, verdict: "VOID", failure: logged });
    }
    if ("failure" in authorization) return refusalReply({ callId, ...authorization, holdId });

    const reply = await authorization
      .send({ ...call, timeoutMs: tool?.entry.timeoutMs ?? LIMITS.callMs })
      .catch((thrown: unknown) => deny("INTERNAL", `the governor has a fault: ${causeOf(thrown)}`));
    const sent = reply.ok || reply.refusal.code !== "JPS-GOVERN-START";
    if (!sent) takeBack(this.state, postings);
    this.log("result", {
      id: callId,
      ...(reply.ok ? summaryOf(reply.value) : { status: sent ? "unknown" : "not-started", code: reply.refusal.code }),
    });
    return reply.ok ? reply.value : refusalReply({ callId, verdict, failure: reply, judgment, holdId, sent });
  }
}

/** A result may hold credentials, so the log keeps only its digest. */
function summaryOf(reply: Reply): object {
  if ("error" in reply) return { status: "error", errorCode: reply.error.code };
  return { status: reply.result.isError === true ? "error" : "ok", digest: digestOfJson(reply.result) };
}

const STATUS_DEFINITION: JsonObject = {
  name: STATUS_TOOL,
  description:
    "Checks the servers behind the governor now. Gives each one's source, state and time of check, and says why a tool is hidden.",
  inputSchema: { type: "object", properties: {}, additionalProperties: false },
  annotations: { readOnlyHint: true },
};

function authorizeStatus(catalog: Catalog, given: Json, caller: Caller): Authorization {
  if (!isObject(given) || Object.keys(given).length > 0)
    return voided(deny("ARGUMENTS", "the tool takes no arguments"));
  return {
    verdict: "SEAL",
    async send() {
      await catalog.check();
      const status = catalog.status(caller);
      return ok({ result: { content: [{ type: "text", text: stringify(status) }], structuredContent: status } });
    },
  };
}
