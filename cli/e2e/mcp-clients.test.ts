import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { join } from "node:path";
import { Client as NewClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as NewTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { EXECUTABLE, folderWith, REPOSITORY } from "../argv/testing/run.ts";
import { CASES, casesProject } from "../mcp/testing/cases.ts";
import { DECIDE, trailLines } from "../mcp/testing/project.ts";
import { asLines, request, TOOL_NAMES, toolCall } from "../mcp/testing/session.ts";

setDefaultTimeout(120_000);

const identity = { name: "test", version: "1" };
const CLIENTS = [
  ["the 1.x client", () => new OldClient(identity), OldTransport, undefined],
  [
    "the 2.x client",
    () => new NewClient(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    NewTransport,
    "2026-07-28",
  ],
];

test.each(CLIENTS)("%s drives every tool, the prompts and the resources", async (_, make, Transport, revision) => {
  const [client, cwd] = [make(), casesProject()];
  await client.connect(new Transport({ command: EXECUTABLE, args: ["mcp"], cwd }));
  try {
    expect(client.getNegotiatedProtocolVersion?.()).toBe(revision);
    // Having listed the tools, a client holds each result to its output schema.
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(TOOL_NAMES);
    for (const [name, args, , status] of CASES) {
      const { isError, structuredContent } = await client.callTool({ name, arguments: args });
      expect([name, isError, structuredContent.status]).toEqual([name, false, status]);
    }
    expect(trailLines(cwd)).toHaveLength(1);

    const refused = await client.callTool({ name: "experimental_evaluate", arguments: { ...DECIDE, facts: "{" } });
    expect([refused.isError, refused.structuredContent.evaluationError.class]).toEqual([true, "malformed-input"]);
    expect((await client.callTool({ name: "get_pack", arguments: { pack_id: "x" } })).isError).toBe(true);
    expect(await client.callTool({ name: "nothing" }).catch(({ code }) => code)).toBe(-32602);

    expect((await client.listPrompts()).prompts).toHaveLength(7);
    const { messages } = await client.getPrompt({ name: "author_pack", arguments: { policy: "Be kind." } });
    expect(messages[0].content.text).toContain("Be kind.");
    expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(2);
    const [{ uri }] = (await client.listResources()).resources;
    expect(JSON.parse((await client.readResource({ uri })).contents[0].text).title).toBe("Test");
  } finally {
    await client.close();
  }
});

describe("every tool answers", () => {
  const main = join(REPOSITORY, "cli/main.ts");

  async function proveServes(command, args, cases) {
    const input = asLines([request(0, "tools/list"), ...cases.map(([name, given]) => toolCall(1, name, given))]);
    const env = { DENO_NO_UPDATE_CHECK: "1" };
    const { stdout, stderr } = await execa(command, [...args, "mcp"], { cwd: casesProject(), input, env, lines: true });
    const [list, ...answers] = stdout.map((line) => JSON.parse(line).result);
    expect([stderr, list.tools.length]).toEqual([[], TOOL_NAMES.length]);
    expect(answers.map(({ structuredContent }) => structuredContent.status)).toEqual(cases.map((each) => each[3]));
  }

  test("from the source under Deno", () =>
    proveServes(join(REPOSITORY, "node_modules/.bin/deno"), ["run", "-A", "--no-lock", main], CASES));

  test("from a bundle on Node", async () => {
    const outdir = folderWith({ "package.json": { type: "module" } });
    await execa(process.execPath, ["build", "--target=node", "--splitting", "--outdir", outdir, main]);
    // Node 20 cannot lock the audit trail.
    const rehearsals = CASES.filter(([name, args]) => name !== "experimental_evaluate" || args.rehearsal);
    await proveServes("node", [join(outdir, "main.js")], rehearsals);
  });
});
