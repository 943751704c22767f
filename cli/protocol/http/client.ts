import http from "node:http";
import https from "node:https";
import { Readable } from "node:stream";
import { isLoopback } from "./access.ts";

const WITHOUT_BODY = [204, 205, 304];
/** Shorter than servers keep an idle connection, so that a request is not sent on one that is being closed. */
const IDLE_MS = 2000;
/** On Deno, a request that is abandoned on a reused connection keeps the process alive. */
const POOLING = { keepAlive: !process.versions.deno, timeout: IDLE_MS };
/** Unlike the global agents, these never use a proxy. */
const PLAIN = new http.Agent(POOLING);
const SECURE = new https.Agent(POOLING);

/** Repeated headers are joined, so a second `Authorization` spoils the first. */
export function headersOf({ rawHeaders }: http.IncomingMessage): Headers {
  const headers = new Headers();
  for (let at = 0; at < rawHeaders.length; at += 2) headers.append(rawHeaders[at] ?? "", rawHeaders[at + 1] ?? "");
  return headers;
}

function responseOf(incoming: http.IncomingMessage): Response {
  const init = { status: incoming.statusCode ?? 0, headers: headersOf(incoming) };
  if (!WITHOUT_BODY.includes(init.status))
    return new Response(Readable.toWeb(incoming) as unknown as ReadableStream, init);
  incoming.resume();
  return new Response(null, init);
}

function nodeRequest(url: URL, { method, headers, body, signal }: RequestInit): Promise<Response> {
  const secure = url.protocol === "https:";
  const agent = isLoopback(url.hostname) ? (secure ? SECURE : PLAIN) : undefined;
  const options = { method, headers: Object.fromEntries(new Headers(headers)), agent };
  return new Promise<http.IncomingMessage>((resolve, reject) => {
    signal?.throwIfAborted();
    const request = (secure ? https : http).request(url, options, resolve);
    const abort = (): void => void request.destroy(signal?.reason);
    signal?.addEventListener("abort", abort);
    request.on("close", () => signal?.removeEventListener("abort", abort));
    request.on("error", reject).end(body ?? undefined);
  }).then(responseOf);
}

/**
 * `fetch` for requests that carry credentials, with a body of text at most. It follows no redirect, prints nothing,
 * takes no proxy to loopback, and has no time limit but its signal.
 */
export function directFetch(address: string | URL, init: RequestInit = {}): Promise<Response> {
  const url = new URL(address);
  // Node's `fetch` gives up after 300 s. Bun's and Deno's are how those two reach a remote host through a proxy.
  const isNode = !process.versions.bun && !process.versions.deno;
  if (isNode || isLoopback(url.hostname)) return nodeRequest(url, init);
  return fetch(url, { ...init, redirect: "manual", verbose: false, timeout: false });
}
