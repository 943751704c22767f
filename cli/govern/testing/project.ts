import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../../argv/testing/run.ts";
import { unwrap } from "../../core/diagnostic/testing/unwrap.ts";
import { all, exception, fact, packWith, rule } from "../../core/evaluate/testing/packs.ts";
import { readJson } from "../../core/json/read.ts";
import { sourceFromText } from "../../core/json/source.ts";
import { permitFor } from "../../host/permit.ts";
import { Governor } from "../serve/governor.ts";
import { readSetup } from "../setup/setup.ts";
import { TOOLS } from "./raw-server.ts";

/** Up to 100 is paid at once, up to 2^53 with an approval, and more never. */
export const payments = packWith({
  rules: [
    rule("within", fact("/decimal/amount", "less-than-or-equal", "9007199254740992"), "yes", "escalate"),
    rule("beyond", fact("/decimal/amount", "greater-than", "9007199254740992"), "no", "escalate"),
  ],
  exceptions: [
    exception(
      "large",
      all(fact("/decimal/amount", "greater-than", "100"), fact("/approved", "equals", false)),
      "escalate",
      {
        onUnknown: "escalate",
      },
    ),
  ],
  escalation: { triggers: ["unknown"], target: { kind: "human-role", name: "Treasurer" } },
});

export const JUDGED = { pack: "payments", allow: ["yes"] };

/** A command that adds its arguments to the file `ran`. */
export const PAY_COMMAND = {
  argv: ["sh", "-c", 'echo "$@" >> ran', "sh"],
  params: [{ name: "amount", type: "integer", flag: true }],
  ...JUDGED,
};

export const script = (name, ...args) => ({ command: process.execPath, args: [join(import.meta.dir, name), ...args] });

const RAW_TOOLS = {
  pay: { server: "raw", ...JUDGED },
  ...Object.fromEntries(
    ["say", "hang", "die", "announce", "secret"].map((name) => [name, { server: "raw", tier: "readonly" }]),
  ),
};

export function projectWith(config, files = {}) {
  return folderWith({
    "packs/payments.pack.json": payments,
    "jpack.govern.json": { governVersion: "1", ...config },
    ...files,
  });
}

/** A project in front of the raw server, already pinned. */
export function rawProject(server = script("raw-server.ts"), config = {}, root = projectWith({})) {
  const tools = { ...RAW_TOOLS, ...config.tools };
  const mcpServers = { raw: server, ...config.mcpServers };
  const pins = Object.fromEntries(TOOLS.map((definition) => [definition.name, { server, definition }]));
  writeFileSync(join(root, "jpack.govern.json"), JSON.stringify({ governVersion: "1", ...config, mcpServers, tools }));
  writeFileSync(join(root, "jpack.govern.pins.json"), JSON.stringify({ pinsVersion: "1", tools: pins }));
  return root;
}

export function linesIn(root, name) {
  return existsSync(join(root, name)) ? readFileSync(join(root, name), "utf8").split("\n").slice(0, -1) : [];
}

export const logOf = (root) => linesIn(root, ".jpack/govern/log.jsonl").map((line) => JSON.parse(line));
export const callsReceived = (root) => linesIn(root, "received").filter((line) => line.includes('"tools/call"'));
export const exact = (text) => unwrap(readJson(sourceFromText("", text)));

/** "VOID DENIED" for the governor's own answer, "error -32602" for a protocol error, and otherwise "ran". */
export function summary({ result, error }) {
  const meta = result?._meta?.["jpack/govern"];
  return error ? `error ${error.code}` : meta ? `${meta.verdict} ${meta.code.replace("JPS-GOVERN-", "")}` : "ran";
}

export const holdIdOf = ({ result }) => result._meta["jpack/govern"].holdId;

/** A governor in this process, with no transport. Arguments given as text keep their numbers. */
export async function governorIn(root, env = process.env) {
  const setup = unwrap(await readSetup({ cwd: root, env: {} }, undefined));
  const governor = new Governor(
    setup,
    { folder: setup.project.folder, permit: permitFor(["govern-state"]) },
    env,
    () => {},
  );
  const call = (name, given = {}, rest = {}) =>
    governor.call({
      name,
      arguments: typeof given === "string" ? exact(given) : given,
      caller: { subject: null, authority: "low" },
      signal: new AbortController().signal,
      ...rest,
    });
  return { governor, call, [Symbol.asyncDispose]: () => governor.close() };
}

export async function until(condition) {
  for (const end = Date.now() + 20_000; !(await condition()); await Bun.sleep(10))
    if (Date.now() > end) throw new Error(`still not so: ${condition}`);
}

/** A process that has ended counts as gone, whether or not anything has reaped it. */
export function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== "linux" || !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}
