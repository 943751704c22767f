import {
  Client,
  type ClientOptions,
  isSpecType,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import * as v from "valibot";
import { ok, type Result } from "../../core/diagnostic/result.ts";
import { isArray, isObject, type Json, type JsonObject, textMember } from "../../core/json/value.ts";
import { TOOL } from "../../workspace/members.ts";
import { causeOf, deny } from "../denial.ts";
import { jsonSchemaValidator } from "../judge/schema.ts";
import { LIMITS } from "../limits.ts";
import { isSame } from "../setup/pins.ts";
import type { Link } from "./child-link.ts";
import { type Dispatch, interrupted, type Outbound, type Reply } from "./dispatch.ts";
import { exactOf, rounded, verbatim } from "./exact.ts";
import { encodeHeader, headerText, paramHeaders } from "./param-headers.ts";

/** How long a stdio server may leave `server/discover` unanswered before it is taken for an older one. */
const PROBE_MS = 4000;
const Anything = v.unknown();

export type Negotiation = NonNullable<NonNullable<ClientOptions["versionNegotiation"]>["mode"]>;

export interface Events {
  /** The server says that its tools have changed. */
  readonly changed: () => void;
  /** A notice of that may have been lost. */
  readonly unsure: () => void;
  readonly closed: () => void;
}

/** A name that a server lists twice has two definitions. */
export type ToolList = ReadonlyMap<string, readonly JsonObject[]>;

/** The SDK's client on one link. It offers the server no sampling, roots or elicitation. */
export class Connection {
  readonly link: Link;
  /** Calls that await their answer. */
  calls = 0;
  private readonly client: Client;
  private readonly events: Events;
  private subscribed = false;

  constructor(link: Link, mode: Negotiation, events: Events) {
    const probe = { timeoutMs: "pid" in link.transport && mode === "auto" ? PROBE_MS : LIMITS.discoveryMs };
    this.link = link;
    this.events = events;
    this.client = new Client(TOOL, {
      jsonSchemaValidator,
      versionNegotiation: { mode, probe },
      inputRequired: { autoFulfill: false },
    });
    this.client.setNotificationHandler("notifications/tools/list_changed", events.changed);
  }

  get protocolVersion(): string | undefined {
    return this.client.getNegotiatedProtocolVersion();
  }

  async open(signal: AbortSignal): Promise<void> {
    // The SDK's probe takes no signal.
    const abandon = (): void => void this.link.transport.close();
    signal.addEventListener("abort", abandon);
    try {
      await this.client.connect(this.link.transport, { signal, timeout: LIMITS.discoveryMs });
    } finally {
      signal.removeEventListener("abort", abandon);
    }
    this.client.onclose = this.events.closed;
    this.client.onerror = this.events.unsure;
  }

  /** Under 2026-07-28 a server sends notices only to those who ask. One that declines is still listed afresh. */
  private async subscribe(): Promise<void> {
    const announces = this.client.getServerCapabilities()?.tools?.listChanged;
    if (this.subscribed || !announces || this.client.getProtocolEra() !== "modern") return;
    const subscription = await this.client.listen({ toolsListChanged: true }, { timeout: PROBE_MS }).catch(() => {});
    this.subscribed = true;
    void subscription?.closed.then(() => {
      this.subscribed = false;
      this.events.unsure();
    });
  }

  /** Every page. Throws if the list cannot be had whole. */
  async listTools(signal: AbortSignal): Promise<ToolList> {
    await this.subscribe();
    const tools = new Map<string, JsonObject[]>();
    let params: { cursor?: string } = {};
    let first: Json | undefined;
    for (let pages = 0; pages < LIMITS.discoveryPages; pages++) {
      const page = exactOf(await this.client.request({ method: "tools/list", params }, Anything, { signal }));
      if (!isArray(page?.tools)) throw new Error("its list of tools is malformed");
      // Some servers end their list with an empty cursor, and take that for none when they get it back.
      if (params.cursor === "" && isSame(page.tools, first)) return tools;
      first ??= page.tools;
      for (const tool of page.tools.filter(isObject)) {
        // A client refuses a whole list over one malformed tool, and ours holds other servers' tools too.
        if (!isSpecType.Tool(rounded(tool))) continue;
        const name = textMember(tool, "name");
        tools.set(name, [...(tools.get(name) ?? []), tool]);
      }
      if (typeof page.nextCursor !== "string") return tools;
      params = { cursor: page.nextCursor };
    }
    throw new Error(`its list of tools has more than ${LIMITS.discoveryPages} pages`);
  }

  async request({ method, params: given, inputSchema }: Outbound, dispatch: Dispatch): Promise<Result<Reply>> {
    const params = verbatim(given);
    const mirrored = this.client.getProtocolEra() === "modern" ? paramHeaders(inputSchema, given.arguments) : [];
    const headers = Object.fromEntries(
      mirrored.flatMap(([name, value]) => {
        const text = headerText(value);
        return text === undefined ? [] : [[name, encodeHeader(text)]];
      }),
    );
    const { signal, timeoutMs: timeout, onProgress: onprogress } = dispatch;
    this.calls++;
    try {
      const options = { signal, timeout, headers, onprogress };
      return replyFor(exactOf(await this.client.request({ method, params }, Anything, options)));
    } catch (thrown) {
      return replyToFailure(thrown, dispatch, this.link);
    } finally {
      this.calls--;
    }
  }
}

const INPUT_REQUIRED = deny("INPUT-REQUIRED", "the server asked for more input, which the governor never gives");

function replyFor(answer: JsonObject | undefined): Result<Reply> {
  if (answer === undefined) return deny("NO-ANSWER", "the server's answer could not be read");
  // Each side of the governor has its own protocol revision, and this member belongs to that.
  const { resultType = "complete", ...result } = answer;
  return resultType === "complete" ? ok({ result }) : INPUT_REQUIRED;
}

function replyToFailure(thrown: unknown, dispatch: Dispatch, link: Link): Result<Reply> {
  if (thrown instanceof ProtocolError) {
    if (thrown.code === ProtocolErrorCode.UrlElicitationRequired) return INPUT_REQUIRED;
    const error = exactOf(thrown.data);
    if (error) return ok({ error: { code: thrown.code, message: textMember(error, "message"), data: error.data } });
  }
  const code = thrown instanceof SdkError ? thrown.code : undefined;
  if (dispatch.signal.aborted || code === SdkErrorCode.RequestTimeout) return interrupted(dispatch);
  if (code === SdkErrorCode.UnsupportedResultType) return INPUT_REQUIRED;
  return deny("NO-ANSWER", describeFailure(thrown, link));
}

/** The body of an HTTP error is left out, since it may repeat the credential that was turned down. */
export function describeFailure(thrown: unknown, link: Link | undefined): string {
  if (thrown instanceof SdkHttpError) return `it answered with HTTP status ${thrown.status}`;
  const cause = thrown instanceof SdkError && thrown.cause !== undefined ? thrown.cause : thrown;
  return link?.ending() ?? causeOf(cause);
}
