import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";
import { JPACK, started } from "../govern/testing/process.ts";
import { holdIdOf, payments, script, summary } from "../govern/testing/project.ts";

setDefaultTimeout(60_000);

const FILESYSTEM = join(REPOSITORY, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const files = { type: "stdio", command: process.execPath, args: [FILESYSTEM, "."] };
const raw = script("raw-server.ts");

async function init(cwd, ...args) {
  const { exitCode, stdout, stderr } = await execa(JPACK, ["govern", "init", ...args, "--format", "json"], {
    cwd,
    reject: false,
  });
  return { exit: exitCode, json: JSON.parse(stdout), stderr };
}

test("two commands lead from a client's servers to a governor that the agent cannot reach", async () => {
  const top = folderWith({ "repo/.mcp.json": { mcpServers: { files, raw } } });
  const policy = join(top, "policy");
  mkdirSync(policy);
  const { json } = await init(policy, "--from", "../repo/.mcp.json");
  expect(json.status).toBe("created");
  expect(json.tools).toContainEqual({
    name: "move_file",
    server: "files",
    paths: ["source", "destination"],
    suggestedTier: expect.any(String),
  });
  expect(json.tools.find(({ name }) => name === "read_text_file").suggestedTier).toBe("readonly");
  for (const command of ["govern check", "govern test", "check"])
    expect([command, (await jpack(policy, command)).exit]).toEqual([command, 0]);
  expect((await jpack(policy, "govern test --format json")).json.summary.passed).toBe(json.tools.length);

  await using governor = started(top, json.serve.split(" ").slice(2));
  await governor.open();
  const write = (path) => governor.call("write_file", JSON.stringify({ path, content: "Hello" }));
  expect(summary(await governor.call("read_text_file", '{"path":".mcp.json"}'))).toBe("HOLD HELD");
  expect(summary(await write("../policy/notes.md"))).toBe("VOID PATH");
  await jpack(policy, `govern approve ${holdIdOf(await write("notes.md"))} --yes`);
  expect(summary(await write("notes.md"))).toBe("ran");
  expect(readFileSync(join(top, "repo/notes.md"), "utf8")).toBe("Hello");
  expect((await init(policy, "--from", "../repo/.mcp.json")).json.diagnostics[0].message).toContain("is in the way");
});

test("shared names are told apart, unusable servers are named, and a configured project gets the table", async () => {
  const mcpServers = {
    one: { ...raw, env: { API_KEY: "written-out", MODE: `\${NOT_SET_ANYWHERE:-plain}` }, timeout: 5 },
    two: raw,
    old: { type: "sse", url: "https://example.com/sse" },
    gone: { command: "no-such-program" },
    odd: { command: 7 },
    self: { command: "jpack", args: ["govern"] },
  };
  const root = folderWith({
    ".mcp.json": { mcpServers },
    "jpack.json": { configVersion: "1", packs: { payments: { path: "payments.json" } } },
    "payments.json": payments,
  });
  const { json } = await init(root);
  expect([json.status, json.leftOut.map(({ name }) => name)]).toEqual(["partial", ["old", "odd", "self", "gone"]]);
  const config = JSON.parse(readFileSync(join(root, "jpack.govern.json"), "utf8"));
  expect(config.mcpServers.one.env.MODE).toBe("plain");
  expect(config.tools.two_pay).toEqual({ server: "two", name: "pay", pack: "agent", allow: ["run"] });
  expect(json.warnings.join()).toContain("`one` spells out `API_KEY`");
  expect((await jpack(root, "govern test")).exit).toBe(0);
  expect((await jpack(root, "list-packs --format json")).json.packs.map(({ id }) => id)).toEqual(["agent", "payments"]);
});

test.each([[undefined], ["{"], [[]], [{ servers: {} }], [{ mcpServers: { gone: { command: "no-such-program" } } }]])(
  "with the client's file %j, nothing is written",
  async (content) => {
    const root = folderWith(content === undefined ? {} : { ".mcp.json": content });
    const before = readdirSync(root);
    expect((await init(root)).exit).not.toBeOneOf([0, 5]);
    expect([readdirSync(root), existsSync(join(root, "packs"))]).toEqual([before, false]);
  },
);

test("a 10 MiB image comes through from the file server, which sends it twice", async () => {
  const root = folderWith({ ".mcp.json": { mcpServers: { files } }, "a.png": "x".repeat(10 << 20) });
  await init(root);
  await using governor = started(root, []);
  await governor.open();
  const read = () => governor.call("read_media_file", '{"path":"a.png"}');
  await jpack(root, `govern approve ${holdIdOf(await read())} --yes`);
  expect(Buffer.from((await read()).result.content[0].data, "base64").length).toBe(10 << 20);
});
