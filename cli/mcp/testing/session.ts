import { PassThrough } from "node:stream";
import { registry } from "../../commands/registry.ts";
import { serve } from "../serve.ts";
import { toolsOf } from "../tools.ts";

export const TOOL_NAMES = toolsOf(registry).names;

export const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
export const toolCall = (id, name, args, _meta) => request(id, "tools/call", { name, arguments: args, _meta });
export const cancel = (requestId) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });

/** Strings and bytes are sent as they are, anything else as JSON. */
export function asLines(messages) {
  const raw = (message) => typeof message === "string" || message instanceof Uint8Array;
  const lines = messages.map((message) => Buffer.from(raw(message) ? message : JSON.stringify(message)));
  return Buffer.concat(lines.flatMap((line) => [line, Buffer.from("\n")]));
}

/** What a server has said so far, and a way to wait for more. */
export function transcript() {
  const [lines, messages, waiters] = [[], [], new Set()];
  return {
    lines,
    messages,
    answers: () => messages.filter((message) => "id" in message),
    hear(line) {
      lines.push(line);
      messages.push(JSON.parse(line));
      for (const waiter of waiters) waiter();
    },
    until: (wanted) =>
      new Promise((resolve) => {
        const look = () => {
          const found = messages.find(wanted);
          if (found && waiters.delete(look)) resolve(found);
        };
        waiters.add(look);
        look();
      }),
  };
}

/** A server in this process. `onLine` sees each line as it is written. */
export function session(cwd, { env = {}, onLine = (_line) => {} } = {}) {
  const [input, heard, log] = [new PassThrough(), transcript(), []];
  const write = (line) => {
    onLine(line);
    heard.hear(line);
  };
  const serving = serve({ tools: toolsOf(registry) }, input, {
    cwd,
    env,
    stdout: { write },
    stderr: { write: (line) => log.push(line) },
  });
  const send = (...messages) => input.write(asLines(messages));
  let calls = 0;
  return {
    ...heard,
    ...serving,
    input,
    log,
    send,
    async call(name, args) {
      const id = `call-${++calls}`;
      send(toolCall(id, name, args));
      return (await heard.until((message) => message.id === id)).result;
    },
    end() {
      input.end();
      return serving.done;
    },
  };
}

/** Sends the messages and ends the input. */
export async function exchange(cwd, ...messages) {
  const server = session(cwd);
  server.send(...messages);
  return { exit: await server.end(), ...server };
}

export async function callOnce(cwd, name, args) {
  return (await exchange(cwd, toolCall(1, name, args))).messages[0].result;
}
