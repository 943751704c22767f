import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { chain, echo } from "../../core/graph/testing/fixtures.ts";

export const TRAIL = "audit/evaluations.jsonl";
export const YES = '{"in":{"answer":"yes"}}';
export const CITES = [{ sessionId: "s-1", callIndex: 3, signature: "ab".repeat(64) }];

/** The echo pack, edited to answer `no` to `yes`. */
export const contrary = { ...echo, rules: [{ ...echo.rules[0], outcome: "no" }, echo.rules[1]] };

export const CONFIG = {
  configVersion: "6",
  packs: { echo: { path: "packs/echo.json" } },
  graphs: { chain: { path: "chain.json" } },
  audit: { dir: "audit" },
};

/** A project with one pack, one graph and an audit trail. */
export function project(config = {}, files = {}, env = {}) {
  const root = folderWith({
    "jpack.json": { ...CONFIG, ...config },
    "packs/echo.json": echo,
    "chain.json": chain,
    ...files,
  });
  const path = (name) => join(root, name);
  const read = (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : "");
  async function run(args, stdin = "") {
    const { exit, json } = await jpack(root, `${args} --format json`.replace(/ +/g, " "), { stdin, env });
    return {
      ...json,
      exit,
      refusal: exit > 0 && json.diagnostics ? `${json.diagnostics[0].code.slice(4)} ${exit}` : undefined,
    };
  }
  return {
    root,
    path,
    read,
    run,
    write: (name, value) => writeFileSync(path(name), typeof value === "string" ? value : JSON.stringify(value)),
    human: async (args) => (await jpack(root, args, { env })).stdout,
    warned: async (args, stdin = "") => (await jpack(root, args, { stdin, env })).stderr,
    decide: (flags = "", facts = YES) => run(`evaluate --pack-id echo --facts - ${flags}`, facts),
    decideGraph: (flags = "", inputs = `{"source":{"facts":${YES}}}`) =>
      run(`evaluate-graph chain --inputs - ${flags}`, inputs),
    records: () =>
      read(TRAIL)
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}
