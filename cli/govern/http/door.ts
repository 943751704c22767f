import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { isAllowedOrigin, isLoopback } from "../../protocol/http/access.ts";
import { headersOf } from "../../protocol/http/client.ts";
import { departure, type Handler, listenHttp, readBody } from "../../protocol/http/server.ts";
import { RPC } from "../../protocol/jsonrpc/message.ts";
import type { Governor } from "../serve/governor.ts";
import type { Door } from "../serve/stdio.ts";
import type { HttpEntry } from "../setup/shape.ts";
import { proofSpender } from "../state/proofs.ts";
import { type Endpoint, mcpEndpoint, rpcError } from "./endpoint.ts";
import { ALGORITHMS, type Authenticate, authenticator, type Challenge, issuerKeys } from "./identity.ts";

async function deliver(
  { status, headers, body }: Response,
  outgoing: ServerResponse,
  gone: AbortSignal,
): Promise<void> {
  const reader = body?.getReader();
  const cancel = (): void => void reader?.cancel().catch(() => {});
  if (gone.aborted) return cancel();
  gone.addEventListener("abort", cancel);
  outgoing.writeHead(status, Object.fromEntries(headers));
  if (headers.get("content-type")?.startsWith("text/event-stream")) outgoing.flushHeaders();
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) outgoing.write(part.value);
  outgoing.end();
}

const WELL_KNOWN = "/.well-known/oauth-protected-resource";
const HEALTH = "/healthz";
const BODY_MS = 300_000;
const DEFAULT_PORT = 8765;
/** For the last answers to leave before their connections are cut. */
const FLUSH_MS = 50;

function metadataPath({ resource }: HttpEntry): string {
  return WELL_KNOWN + new URL(resource).pathname.replace(/^\/$/, "");
}

/** RFC 9728. A client asks for every scope in `scopes_supported`, and a call needs none, so none is listed. */
function metadata({ resource, issuer, requireDpop }: HttpEntry): Response {
  return Response.json({
    resource,
    authorization_servers: [issuer],
    bearer_methods_supported: ["header"],
    dpop_signing_alg_values_supported: ALGORITHMS,
    dpop_bound_access_tokens_required: requireDpop,
  });
}

function unauthorized(http: HttpEntry, { error, description }: Challenge): Response {
  const rest = `${error ? `error="${error}", ` : ""}resource_metadata="${new URL(metadataPath(http), http.resource)}"`;
  const dpop = http.requireDpop || error === "invalid_dpop_proof";
  const headers = { "www-authenticate": dpop ? `DPoP algs="${ALGORITHMS.join(" ")}", ${rest}` : `Bearer ${rest}` };
  return Response.json({ error: error ?? "unauthorized", error_description: description }, { status: 401, headers });
}

interface Site {
  readonly http: HttpEntry;
  readonly authenticate: Authenticate;
  readonly endpoint: Endpoint;
  readonly messageBytes: () => number;
}

async function respond(
  { http, authenticate, endpoint, messageBytes }: Site,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  signal: AbortSignal,
): Promise<Response> {
  const headers = headersOf(incoming);
  const method = incoming.method ?? "";
  const path = incoming.url?.replace(/\?.*/s, "");
  const origin = headers.get("origin");
  if (origin !== null) {
    if (!isAllowedOrigin(origin, [...http.origins, new URL(http.resource).origin]))
      return rpcError(403, RPC.request, "this origin is not allowed");
    outgoing.setHeader("access-control-allow-origin", origin);
    outgoing.setHeader("access-control-expose-headers", "mcp-session-id, www-authenticate");
    // A browser's preflight never carries a token.
    if (method === "OPTIONS") {
      outgoing.setHeader("access-control-allow-methods", "GET, POST, DELETE");
      outgoing.setHeader("access-control-allow-headers", headers.get("access-control-request-headers") ?? "");
      return new Response(null, { status: 204 });
    }
  }
  if (method === "GET" && (path === WELL_KNOWN || path === metadataPath(http))) return metadata(http);
  if (path === HEALTH && (method === "GET" || method === "HEAD")) return Response.json({ status: "ok" });
  const caller = await authenticate(method, headers);
  if (!("authority" in caller)) return unauthorized(http, caller);
  const { pathname } = new URL(http.resource);
  if (path !== pathname) return rpcError(404, RPC.request, `MCP is served at ${pathname}`);
  const body =
    method === "POST" ? await readBody(incoming, { bytes: messageBytes(), milliseconds: BODY_MS }) : undefined;
  if (body === "too-slow" || body === "broken") return rpcError(408, RPC.request, "the message did not arrive whole");
  return endpoint.answer(
    new Request(http.resource, { method, headers, signal }),
    typeof body === "string" ? undefined : body,
    caller,
  );
}

/** Listens on loopback alone: on `port`, or else on that of a `resource` that is itself on loopback. */
export async function httpDoor(
  governor: Governor,
  http: HttpEntry,
  port: number | undefined,
): Promise<Result<Door & { readonly address: string }>> {
  const keys = issuerKeys(governor.setup.project.folder.root, http);
  if (!keys.ok) return keys;
  const site = {
    http,
    authenticate: authenticator(http, keys.value, proofSpender(governor.state)),
    endpoint: mcpEndpoint(governor),
    messageBytes: () => governor.setup.config.maxMessageBytes,
  };
  const handle: Handler = (incoming, outgoing) => {
    const gone = departure(outgoing);
    respond(site, incoming, outgoing, gone)
      .catch(() => rpcError(500, RPC.internal, "the request could not be handled"))
      .then((response) => deliver(response, outgoing, gone))
      .then(
        () => incoming.resume(),
        () => outgoing.destroy(),
      );
  };
  const url = new URL(http.resource);
  const direct = url.protocol === "http:" && isLoopback(url.hostname);
  const host = direct && url.hostname !== "localhost" ? url.hostname : "127.0.0.1";
  const wanted = port ?? (direct && url.port ? Number(url.port) : DEFAULT_PORT);
  const listener = await listenHttp(host, wanted, handle);
  if (typeof listener === "string")
    return refuse("GOVERN-LISTEN", EXIT.io, listener, { hint: "choose another with --port" });
  return ok({
    address: listener.origin + url.pathname,
    ended: new Promise<void>(() => {}),
    async close() {
      await sleep(FLUSH_MS);
      await site.endpoint.close();
      await listener.drain(FLUSH_MS);
    },
  });
}
