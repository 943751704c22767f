import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { EXECUTABLE } from "../../argv/testing/run.ts";
import { until } from "./project.ts";

/** Set GOVERN_EXECUTABLE to .ci/jpack-deno to run the same tests on Deno. */
export const JPACK = process.env.GOVERN_EXECUTABLE ?? EXECUTABLE;

export const callText = (id, name, given = "{}", meta = "") =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${given}${meta && `,"_meta":${meta}`}}}`;

export const INITIALIZE = JSON.stringify({
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "admin", version: "1" } },
});

/** The executable's governor, spoken to as text, so that no client rounds or repairs anything. */
export function started(root, args = [], env = {}) {
  const child = spawn(JPACK, ["govern", ...args], { cwd: root, env: { ...process.env, ...env } });
  const exited = new Promise((resolve) => child.on("exit", resolve));
  const waiting = new Map();
  let [stderr, ids] = ["", 0];
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  createInterface({ input: child.stdout }).on("line", (text) => {
    if (!text.endsWith("}")) return;
    const message = JSON.parse(text);
    waiting.get(message.id)?.({ ...message, text });
  });
  const send = (text) => child.stdin.write(`${text}\n`);
  const ask = (id, text) =>
    new Promise((resolve) => {
      waiting.set(id, resolve);
      send(text);
    });
  return {
    child,
    exited,
    send,
    ask,
    open: () => ask(0, INITIALIZE),
    call: (name, given, meta) => ask(++ids, callText(ids, name, given, meta)),
    async address() {
      await until(() => /listening on/.test(stderr) || child.exitCode !== null);
      return /listening on (\S+)/.exec(stderr)?.[1] ?? Promise.reject(new Error(stderr));
    },
    async [Symbol.asyncDispose]() {
      child.kill("SIGTERM");
      await exited;
    },
  };
}

export const HTTP = {
  resource: "https://tools.example.com/mcp",
  issuer: "https://login.example.com",
  jwksFile: "keys.json",
};

const issuer = await generateKeyPair("ES256");
export const KEYS = { keys: [await exportJWK(issuer.publicKey)] };
export const now = () => Math.floor(Date.now() / 1000);

export function tokenWith(claims = {}, key = issuer.privateKey, alg = "ES256") {
  const standard = { iss: HTTP.issuer, aud: HTTP.resource, sub: "agent", exp: now() + 600 };
  return new SignJWT({ ...standard, ...claims }).setProtectedHeader({ alg }).sign(key);
}
