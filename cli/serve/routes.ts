import type { IncomingMessage, ServerResponse } from "node:http";
import { EXIT, type Failure, type Refusal, type Result, refuse } from "../core/diagnostic/result.ts";
import { abbreviate, quote } from "../core/diagnostic/text.ts";
import { MIB } from "../core/json/limits.ts";
import { stringify } from "../core/json/stringify.ts";
import { bearerCheck, isAllowedOrigin, isLoopbackHostHeader } from "../protocol/http/access.ts";
import { type Handler, readBody } from "../protocol/http/server.ts";
import { answerMembers, findPolicy, type Policy, type ServedDecision, type Service } from "../workspace/service.ts";
import { Allowance } from "./allowance.ts";
import { serveBatch } from "./batch.ts";
import { Metrics } from "./metrics.ts";
import { busy, internalFault, problemDetails, statusOf } from "./problem.ts";
import type { Live } from "./reload.ts";
import { REQUEST_BYTES, readRequest, tooLarge } from "./request.ts";

const HELD_BYTES = 128 * MIB;
/** What a request costs beside its body, so that many small ones are bounded too. */
const OVERHEAD_BYTES = 16_384;
const BODY_MS = 10_000;

const DECIDING = /^\/v1\/(pack|graph)s\/([^/]+)\/(decide|batch)$/;
const JSON_TYPE = /^application\/json\s*(?:;|$)/i;
const LINES_TYPE = /^application\/(?:json|(?:x-)?(?:ndjson|jsonl|json-?lines))\s*(?:;|$)/i;
const OTHER_CHARSET = /;\s*charset=(?!"?utf-?8\b)/i;

export interface RouteOptions {
  readonly token: string | undefined;
  readonly isStopping: () => boolean;
  readonly note: (text: string) => void;
}

function mediaFault({ headers }: IncomingMessage, isBatch: boolean): Failure | undefined {
  const type = headers["content-type"] ?? "";
  const isPlain = (headers["content-encoding"] ?? "identity") === "identity" && !OTHER_CHARSET.test(type);
  if (isPlain && (isBatch ? LINES_TYPE : JSON_TYPE).test(type)) return undefined;
  const wanted = isBatch ? "application/x-ndjson" : "application/json";
  const hint = `send the header Content-Type: ${wanted}`;
  return refuse("REQUEST-MEDIA-TYPE", EXIT.malformed, `the body must be ${wanted}, in UTF-8 and not compressed`, {
    hint,
  });
}

function listing(policies: ReadonlyMap<string, Policy>): object[] {
  return Array.from(policies.values(), ({ kind, id, description, identity, result }) => ({
    id,
    [`${kind}Id`]: identity.id,
    version: identity.version,
    digest: identity.digest,
    description,
    question: result.decision.question,
    outcomes: result.outcomes.map((outcome) => outcome.id),
  }));
}

function health({ service, loadedAt, failure }: Live): object {
  const digests = (policies: ReadonlyMap<string, Policy>): object =>
    Object.fromEntries(Array.from(policies, ([id, { identity }]) => [id, identity.digest]));
  const why = ({ code, message, hint, location }: Refusal): object => ({ code, message, hint, file: location?.file });
  return {
    status: failure ? "stale" : "ok",
    loadedAt,
    packs: digests(service.packs),
    graphs: digests(service.graphs),
    failedReload: failure && { at: failure.at, ...why(failure.refusal) },
  };
}

export function routesFor(live: Live, { token, isStopping, note }: RouteOptions): Handler {
  const metrics = new Metrics();
  const allowance = new Allowance(HELD_BYTES);
  const hasToken = token === undefined ? undefined : bearerCheck(token);

  function send(response: ServerResponse, status: number, type: string, body: string | Buffer): void {
    metrics.countResponse(status);
    if (isStopping()) response.setHeader("connection", "close");
    response.writeHead(status, { "content-type": type, "content-length": Buffer.byteLength(body) });
    response.end(body);
  }

  function sendJson(response: ServerResponse, value: object): void {
    send(response, 200, "application/json", `${stringify(value)}\n`);
  }

  function sendProblem(response: ServerResponse, { refusal }: Failure): void {
    const status = statusOf(refusal);
    if (status === 500) note(refusal.message);
    if (status === 401) response.setHeader("www-authenticate", "Bearer");
    if (status === 503) response.setHeader("retry-after", "1");
    if (!response.req.complete) cutOffLater(response, status);
    send(response, status, "application/problem+json", `${stringify(problemDetails(refusal))}\n`);
  }

  /** The rest of the body is dropped for a while, because many clients read no answer until they have sent it all. */
  function cutOffLater(response: ServerResponse, status: number): void {
    const { req: request } = response;
    const cut = setTimeout(() => request.socket.destroy(), status === 408 ? 100 : BODY_MS).unref();
    request.once("end", () => clearTimeout(cut)).resume();
  }

  function accessFault({ headers }: IncomingMessage, path: string): Failure | undefined {
    if (!isAllowedOrigin(headers.origin, [])) {
      return refuse("REQUEST-ORIGIN", EXIT.malformed, "a web page may not call this server: the request has an Origin");
    }
    if (hasToken === undefined) {
      if (isLoopbackHostHeader(headers.host)) return undefined;
      const hint = "set JPACK_TOKEN to serve other names";
      return refuse("REQUEST-HOST", EXIT.malformed, "the request's Host is not this machine's loopback", { hint });
    }
    if (path === "/healthz" || hasToken(headers.authorization)) return undefined;
    const hint = "send the header Authorization: Bearer <token>";
    return refuse("REQUEST-TOKEN", EXIT.malformed, "the token is missing or wrong", { hint });
  }

  function sendDecision(response: ServerResponse, policy: Policy, served: Result<ServedDecision>): void {
    if (served.ok) {
      metrics.countDecision(policy, served.value.decision.disposition, served.value.rehearsal === true);
      sendJson(response, answerMembers(policy, served.value));
    } else sendProblem(response, served);
  }

  async function decide(request: IncomingMessage, response: ServerResponse, policy: Policy): Promise<void> {
    const length = Number(request.headers["content-length"] ?? 0);
    if (length > REQUEST_BYTES) return sendProblem(response, tooLarge());
    let held = 0;
    const admit = (bytes: number): boolean => {
      const isGranted = allowance.reserve(bytes);
      if (isGranted) held += bytes;
      return isGranted;
    };
    try {
      const limits = { bytes: REQUEST_BYTES, milliseconds: BODY_MS, admit };
      const body = admit(OVERHEAD_BYTES) ? await readBody(request, limits) : "no-room";
      if (body === "broken") return void response.destroy();
      if (body === "no-room") return sendProblem(response, busy());
      if (body === "too-long") return sendProblem(response, tooLarge());
      if (body === "too-slow") {
        return sendProblem(
          response,
          refuse("REQUEST-TIMEOUT", EXIT.io, `the body took over ${BODY_MS / 1000} seconds`),
        );
      }
      const start = performance.now();
      const asked = readRequest(body);
      const served = asked.ok ? policy.decide(asked.value) : asked;
      sendDecision(response, policy, served instanceof Promise ? await served : served);
      metrics.time(performance.now() - start);
    } finally {
      allowance.release(held);
    }
  }

  async function batch(request: IncomingMessage, response: ServerResponse, policy: Policy): Promise<void> {
    if (!allowance.reserve(MIB)) return sendProblem(response, busy());
    metrics.countResponse(200);
    try {
      await serveBatch(request, response, { policy, metrics, allowance, idleMs: 3 * BODY_MS, isStopping });
    } finally {
      allowance.release(MIB);
    }
  }

  /** Making the document costs as much as hundreds of decisions, so it is made once for each version. */
  const described = new WeakMap<Service, Buffer>();

  const pages: Readonly<Record<string, (response: ServerResponse) => void | Promise<void>>> = {
    "/v1/packs": (response) => sendJson(response, { packs: listing(live.service.packs) }),
    "/v1/graphs": (response) => sendJson(response, { graphs: listing(live.service.graphs) }),
    "/healthz": (response) => sendJson(response, health(live)),
    "/metrics": (response) => send(response, 200, "text/plain; version=0.0.4; charset=utf-8", metrics.text(live)),
    async "/openapi.json"(response) {
      const { openApiFor } = await import("./openapi.ts");
      const { service } = live;
      const document =
        described.get(service) ?? Buffer.from(`${stringify(openApiFor(service, token !== undefined))}\n`);
      described.set(service, document);
      send(response, 200, "application/json", document);
    },
  };

  function wrongMethod(response: ServerResponse, allowed: string): void {
    response.setHeader("allow", allowed);
    sendProblem(response, refuse("REQUEST-METHOD", EXIT.malformed, `this path takes only ${allowed}`));
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url = "" } = request;
    const [path = "", query] = url.split("?", 2);
    const denied = accessFault(request, path);
    if (denied) return sendProblem(response, denied);
    const [, kind, id = "", action] = DECIDING.exec(path) ?? [];
    if (kind === "pack" || kind === "graph") {
      // One version of the project answers the whole request, whatever is loaded meanwhile.
      const policy = findPolicy(live.service, kind, id);
      if (!policy.ok) return sendProblem(response, policy);
      if (method !== "POST") return wrongMethod(response, "POST");
      const fault = queryFault(query) ?? mediaFault(request, action === "batch");
      if (fault) return sendProblem(response, fault);
      return (action === "batch" ? batch : decide)(request, response, policy.value);
    }
    const page = Object.hasOwn(pages, path) ? pages[path] : undefined;
    if (page) return method === "GET" || method === "HEAD" ? page(response) : wrongMethod(response, "GET, HEAD");
    const message = `there is nothing at ${quote(abbreviate(path))}`;
    sendProblem(response, refuse("REQUEST-PATH", EXIT.malformed, message, { hint: "/openapi.json lists the paths" }));
  }

  return (request, response) => {
    route(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendProblem(response, internalFault(error));
    });
  };
}

/** `?rehearsal=true` must not be passed over, and the decision recorded. */
function queryFault(query: string | undefined): Failure | undefined {
  if (!query) return undefined;
  return refuse("REQUEST-SHAPE", EXIT.malformed, "this path takes no query", { hint: "put everything in the body" });
}
