import { Readable } from "node:stream";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describeSize } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { Json } from "../../core/json/value.ts";
import { directFetch } from "../../protocol/http/client.ts";
import { readBody } from "../../protocol/http/server.ts";
import { lineSplitter } from "../../protocol/jsonrpc/lines.ts";
import { type Inbound, type Reading, readMessage } from "../../protocol/jsonrpc/message.ts";
import type { Link } from "./child-link.ts";
import { forClient, unread } from "./exact.ts";

const GOODBYE_MS = 1000;
const DATA = Buffer.from("data:");

function textOf(inbound: Inbound | undefined): string {
  if (inbound === undefined || inbound.kind === "fault") return "";
  if (inbound.kind === "response") return stringify(inbound.message);
  const { method, params } = inbound;
  return stringify({ jsonrpc: "2.0", id: "id" in inbound ? inbound.id : undefined, method, params });
}

/** `asked` is the id of the request that this answers, which is failed if the answer cannot be read. */
function reread(bytes: Uint8Array | undefined, asked: Json | undefined, messages: Reading): Inbound | undefined {
  if (bytes === undefined)
    return asked === undefined
      ? undefined
      : unread(asked, `its answer is longer than ${describeSize(messages.lineBytes)}`);
  const inbound = readMessage(bytes, { ...messages, responses: true });
  if (inbound?.kind === "fault" && asked !== undefined)
    return unread(asked, `its answer was refused: ${inbound.message}`);
  return inbound && forClient(inbound);
}

/** Passes each event of a stream through the strict reader, and leaves its other fields to the SDK. */
function rereadEvents(asked: Json | undefined, messages: Reading): TransformStream<Uint8Array, Uint8Array> {
  let data: Uint8Array[] = [];
  let size = 0;
  let output = "";
  let answered = asked === undefined;
  let resumable = false;
  const emit = (inbound: Inbound | undefined): void => {
    answered ||= inbound?.kind === "response";
    output += `data: ${textOf(inbound)}\n\n`;
  };
  const lines = lineSplitter(messages.lineBytes + DATA.length + 2, (line) => {
    if (!(line instanceof Uint8Array)) size = Number.POSITIVE_INFINITY;
    else if (DATA.equals(line.subarray(0, DATA.length))) {
      size += line.length - DATA.length;
      if (size <= messages.lineBytes) data.push(line.slice(DATA.length), Buffer.from("\n"));
    } else if (line.length > 1 || (line.length === 1 && line[0] !== 0x0d)) {
      const field = /^(?:id|event|retry):[^\r]*/.exec(Buffer.from(line).toString())?.[0];
      resumable ||= field?.startsWith("id") === true;
      output += field ? `${field}\n` : "";
    } else {
      emit(reread(size > messages.lineBytes ? undefined : Buffer.concat(data), asked, messages));
      data = [];
      size = 0;
    }
  });
  const flush = (controller: TransformStreamDefaultController<Uint8Array>): void => {
    if (output !== "") controller.enqueue(Buffer.from(output));
    output = "";
  };
  return new TransformStream({
    transform(chunk, controller) {
      lines.push(chunk);
      flush(controller);
    },
    flush(controller) {
      if (!answered && !resumable) emit(unread(asked ?? null, "it closed the stream without an answer"));
      flush(controller);
    },
  });
}

async function strictFetch(url: string | URL, init: RequestInit | undefined, messages: Reading): Promise<Response> {
  const response = await directFetch(url, init);
  const { status, headers, body } = response;
  if (status >= 300 && status < 400) {
    await body?.cancel();
    throw new Error(`it redirects with status ${status}, and no redirect is followed`);
  }
  if (body === null || status === 204 || status === 205) return response;
  const sent = typeof init?.body === "string" ? JSON.parse(init.body) : {};
  const asked: Json | undefined = sent.method === undefined ? undefined : sent.id;
  // On Deno, aborting the request alone leaves a piped body open.
  const piping = { signal: init?.signal ?? undefined };
  if (response.ok && /^\s*text\/event-stream/i.test(headers.get("content-type") ?? ""))
    return new Response(body.pipeThrough(rereadEvents(asked, messages), piping), { status, headers });
  const stream = Readable.from(body);
  const read = await readBody(stream, { bytes: messages.lineBytes });
  stream.destroy();
  if (read === "broken") throw new Error("its answer broke off");
  const bytes = typeof read === "string" ? undefined : read;
  if (!response.ok || asked === undefined) return new Response(bytes, { status, headers });
  const inbound = reread(bytes, asked, messages);
  const answer = inbound?.kind === "response" ? inbound : unread(asked, "it sent no answer");
  return new Response(textOf(answer), { status, headers });
}

export function httpLink(url: string, headers: Record<string, string>, messages: Reading): Link {
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    fetch: (to, init) => strictFetch(to, init, messages),
  });
  return {
    transport,
    ending: () => undefined,
    async close() {
      const giveUp = setTimeout(() => transport.close(), GOODBYE_MS);
      await transport.terminateSession().catch(() => {});
      clearTimeout(giveUp);
      await transport.close();
    },
  };
}
