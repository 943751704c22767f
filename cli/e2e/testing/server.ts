import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { EXECUTABLE, folderWith } from "../../argv/testing/run.ts";
import { echo } from "../../core/graph/testing/fixtures.ts";

export const YES = { facts: { in: { answer: "yes" } } };

/** `echo`, with its outcomes swapped. */
export const contrary = {
  ...echo,
  version: "2.0.0",
  rules: echo.rules.map((rule) => ({ ...rule, outcome: rule.outcome === "yes" ? "no" : "yes" })),
};

export function echoProject(config = {}, files = {}) {
  return folderWith({
    "jpack.json": {
      configVersion: "6",
      packs: { echo: { path: "packs/echo.pack.json" }, relay: { path: "packs/relay.pack.json" } },
      graphs: { chain: { path: "graphs/chain.graph.json" } },
      ...config,
    },
    "packs/echo.pack.json": echo,
    "packs/relay.pack.json": JSON.stringify(echo).replaceAll("/in/answer", "/heard"),
    "graphs/chain.graph.json": {
      formatVersion: "1",
      id: "chain",
      version: "1.0.0",
      nodes: { first: { pack: "echo" }, second: { pack: "relay" } },
      edges: [{ from: "first", to: "second", fact: "/heard" }],
      result: "second",
    },
    ...files,
  });
}

export function recordsIn(folder) {
  const lines = readFileSync(join(folder, "evaluations.jsonl"), "utf8").split("\n");
  return lines.flatMap((line) => {
    try {
      return JSON.parse(line);
    } catch {
      return [];
    }
  });
}

/** `wrap` is a shell command that runs first, such as `ulimit`. */
export async function startServer(cwd, args = [], { env = {}, wrap = ":" } = {}) {
  const argv = ["-c", `${wrap}; exec "$@"`, "sh", EXECUTABLE, "serve", "--port", "0", ...args];
  const child = execa("sh", argv, { cwd, env: { PWD: cwd, ...env }, reject: false });
  const first = await new Promise((resolve) => child.stdout.once("data", resolve).once("end", resolve));
  const origin = /^listening on (\S+)\n$/.exec(String(first))?.[1];
  if (!origin) throw new Error(`the server did not start: ${(await child).stderr}`);

  async function ask(path, body, headers = {}) {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const post = { method: "POST", body: text, headers: { "content-type": "application/json", ...headers } };
    const response = await fetch(origin + path, body === undefined ? { headers } : post);
    const answer = await response.text();
    return {
      status: response.status,
      type: response.headers.get("content-type"),
      text: answer,
      get json() {
        return JSON.parse(answer);
      },
    };
  }

  /** A bare connection, for what `fetch` will not send. */
  function open(text) {
    const socket = connect(Number(new URL(origin).port), "127.0.0.1").on("error", () => {});
    const raw = { socket, received: "", closed: new Promise((resolve) => socket.once("close", resolve)) };
    socket.on("data", (chunk) => {
      raw.received += chunk;
    });
    socket.write(text);
    return raw;
  }

  return {
    child,
    origin,
    ask,
    open,
    decide: (body = YES, headers = {}) => ask("/v1/packs/echo/decide", body, headers),
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await child;
    },
  };
}

export function head(path, length, host = "127.0.0.1") {
  return `POST ${path} HTTP/1.1\r\nHost: ${host}\r\nContent-Type: application/json\r\nContent-Length: ${length}\r\n\r\n`;
}
