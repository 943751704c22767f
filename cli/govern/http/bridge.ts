import type { IncomingMessage, ServerResponse } from "node:http";

/** Repeated headers are joined, so a second `Authorization` or `DPoP` spoils the first. */
export function headersOf({ rawHeaders }: IncomingMessage): Headers {
  const headers = new Headers();
  for (let at = 0; at < rawHeaders.length; at += 2) headers.append(rawHeaders[at] ?? "", rawHeaders[at + 1] ?? "");
  return headers;
}

/** Aborts if the caller leaves before the answer is complete. */
export function departure(outgoing: ServerResponse): AbortSignal {
  const controller = new AbortController();
  outgoing.once("close", () => outgoing.writableEnded || controller.abort());
  return controller.signal;
}

export async function deliver(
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
