import { expect, test } from "bun:test";
import fc from "fast-check";
import { CASES, casesProject } from "./testing/cases.ts";
import { trailLines } from "./testing/project.ts";
import { asLines, cancel, request, session, toolCall } from "./testing/session.ts";

// For a longer search: JPACK_FUZZ_RUNS=20000 JPACK_FUZZ_SEED=2 bun test cli/mcp/fuzz.test.ts
const numRuns = Number(process.env.JPACK_FUZZ_RUNS ?? 60);
const seed = Number(process.env.JPACK_FUZZ_SEED ?? 1);

const MODERN = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};
const SEEDS = [undefined, { progressToken: 1 }, MODERN].flatMap((_meta) => [
  ...CASES.map(([name, args]) => toolCall(1, name, args, _meta)),
  ...["ping", "prompts/list", "resources/list", "server/discover"].map((method) => request(2, method, { _meta })),
  request(3, "initialize", { _meta, protocolVersion: "2025-11-25", capabilities: {}, clientInfo: {} }),
  request(4, "prompts/get", { _meta, name: "fix_pack", arguments: { diagnostics: "x" } }),
  request(5, "resources/read", { _meta, uri: "jpack://packs/a" }),
  request(6, "subscriptions/listen", { _meta, notifications: {} }),
  cancel(1),
]);
const VALUES = ["null", "1.0", "-0", "1e999", "9007199254740993", '""', "[]", "{}", "true", '"\\u0000"', '"../x"'];
const ODD = ['{"a":1,"a":2}', '{"__proto__":1}', `${"[".repeat(200)}${"]".repeat(200)}`, '"\\ud800"', "[null]"];
const NAMES = ["id", "ID", "__proto__", "_meta", "task", "requestState", "inputResponses", "arguments", "cites"];
const TOKEN = /"(?:[^"\\]|\\.)*"|[^"]/g;

const value = fc.constantFrom(...VALUES, ...ODD);
const junk = fc.constantFrom("", '"', "{", "}", ",", "\\", "\r", "\0", "\u2028");
const member = fc.tuple(fc.constantFrom(...NAMES), value).map(([name, text]) => `{"${name}":${text},`);

/** Replaces one token that `fits`. Most edits leave the line JSON, so that they reach past the parser. */
const replacing = (fits, texts) =>
  fc.tuple(fc.nat(), texts).map(([choice, text]) => (line) => {
    const tokens = line.match(TOKEN) ?? [];
    const places = tokens.flatMap((token, index) => (fits(token, tokens[index - 1]) ? index : []));
    return places.length > 0 ? tokens.with(places[choice % places.length], text).join("") : line;
  });

const edit = fc.oneof(
  { weight: 4, arbitrary: replacing((token, before) => before === ":" && !"{[".includes(token), value) },
  { weight: 3, arbitrary: replacing((token) => token === "{", member) },
  { weight: 1, arbitrary: replacing(() => true, junk) },
);
const edited = fc
  .tuple(fc.constantFrom(...SEEDS), fc.array(edit, { maxLength: 2 }))
  .map(([message, edits]) => edits.reduce((line, change) => change(line), JSON.stringify(message)));
const line = fc.oneof({ weight: 9, arbitrary: edited }, { weight: 1, arbitrary: fc.uint8Array() });

test("whatever arrives, the server answers in protocol, lives on, and records just what it decided", async () => {
  const root = casesProject();
  let decided = 0;
  const property = fc.asyncProperty(fc.array(line, { maxLength: 6 }), fc.nat(300), async (lines, cut) => {
    const server = session(root);
    const bytes = asLines([...lines, request("last", "prompts/list", { _meta: MODERN })]);
    server.input.write(bytes.subarray(0, cut));
    server.input.write(bytes.subarray(cut));
    expect(await server.end()).toBe(0);
    expect(server.log).toEqual([]);
    expect(server.messages.find(({ id }) => id === "last").result.prompts).toHaveLength(7);
    for (const { jsonrpc, method, result, error } of server.messages) {
      expect([jsonrpc, [method, result, error].filter(Boolean).length]).toEqual(["2.0", 1]);
      expect(error?.code).not.toBe(-32603);
      const { status, rehearsal } = result?.structuredContent ?? {};
      if (status === "evaluated" && !rehearsal) decided++;
    }
  });
  await fc.assert(property, { seed, numRuns });
  expect(trailLines(root)).toHaveLength(decided);
}, 600_000);
