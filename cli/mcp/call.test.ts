import { expect, setDefaultTimeout, test } from "bun:test";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../argv/testing/run.ts";
import { fact, packWith, rule } from "../core/evaluate/testing/packs.ts";
import { DECIDE, FACTS, PACK, project, rows, STRICTER, trailLines } from "./testing/project.ts";
import { callOnce, exchange, session } from "./testing/session.ts";

setDefaultTimeout(30_000);

const EVALUATE = "experimental_evaluate";
const plain = (text) => ({ content: [{ type: "text", text: expect.stringContaining(text) }], isError: true });
const codeOf = ({ isError, structuredContent }) => isError && structuredContent.diagnostics[0].code;

async function written(root, name, args) {
  const line = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;
  return (await exchange(root, line)).messages[0].result;
}

test.each([
  ["get_pack", "{}", "`pack_id` is required"],
  ["get_pack", '{"pack_id":""}', "`pack_id` must not be empty"],
  ["get_pack", '{"pack_id":null}', "`pack_id` must be"],
  ["get_pack", '{"Pack_ID":"a"}', "did you mean `pack_id`?"],
  ["get_pack", '{"pack_id":"a","pack_id":"a"}', "`pack_id` appears twice"],
  ["get_pack", '{"pack_id":{"a":1,"a":1}}', "in `pack_id`, the member `a` appears twice"],
  ["get_pack", '{"pack_id":"b"}', "the project has no pack `b`"],
  ["list_packs", '{"config":"other.json"}', "no argument `config`"],
  ["list_packs", '{"__proto__":{}}', "no argument `__proto__`"],
  ["list_packs", "[]", "must be an object"],
  ["get_schema", '{"write":"x.json"}', "no argument `write`"],
  ["validate", '{"document":""}', "no pack was given"],
  ["experimental_test_packs", "null", "must be an object"],
  ["experimental_test_graphs", '{"supported_extensions":null}', "`supported_extensions` must be"],
  ["experimental_rehearse_graph", '{"graph_id":"g","rehearsal":false}', "no argument `rehearsal`"],
  [EVALUATE, '{"pack_id":"a","facts":null}', "`facts` must not be null"],
  [EVALUATE, '{"pack_id":"a","facts":{},"rehearsal":"true"}', "`rehearsal` must be"],
  [EVALUATE, '{"pack_id":"a","facts":{},"cites":[{}]}', "`sessionId` is missing"],
  [EVALUATE, '{"pack_id":"a","pack":"{}","facts":{}}', "not both"],
])("%s with %s is a plain error", async (name, args, text) => {
  const root = project();
  expect(await written(root, name, args)).toEqual(plain(text));
  expect(trailLines(root)).toEqual([]);
});

test.each([
  ["list_packs", "null"],
  ["get_schema", '{"spec_version":null}'],
  ["validate", '{"document":"{}","through":""}'],
  [EVALUATE, '{"pack_id":"a","facts":{},"supported_extensions":null}'],
])("%s with %s counts null or blank as left out", async (name, args) => {
  expect((await written(project(), name, args)).isError).toBe(false);
});

test("numbers in a document sent as a value are decided and recorded as they were written", async () => {
  const pack = packWith({ rules: [rule("r", fact("/n", "equals", 9007199254740992), "yes")], fallbackOutcome: "no" });
  const root = project({ "a.json": pack });
  const facts = '{"n":9007199254740993,"price":1.10,"__proto__":1e400}';
  const result = await written(root, EVALUATE, `{"pack_id":"a","facts":${facts}}`);
  expect(result.structuredContent.disposition.outcomeId).toBe("no");
  expect(trailLines(root)).toEqual([expect.stringContaining(`"facts":${facts}`)]);
});

test.each([
  ["a repeated member", '{"amount":"1","amount":"500"}'],
  ["too much nesting", `${"[".repeat(5000)}${"]".repeat(5000)}`],
])("a document with %s is refused alike as a value and as text", async (_, facts) => {
  const root = project();
  const asValue = await written(root, EVALUATE, `{"pack_id":"a","facts":${facts}}`);
  expect(asValue.structuredContent.evaluationError.phase).toBe("preflight");
  expect(asValue).toEqual(await callOnce(root, EVALUATE, { pack_id: "a", facts }));
});

test("an evaluation error is coded, and its text names class, phase and code", async () => {
  const result = await callOnce(project(), EVALUATE, { pack: "", facts: FACTS });
  expect(result.structuredContent).toMatchObject({ command: `mcp ${EVALUATE}`, status: "error" });
  expect(result.content[0].text).toContain(`class pack-not-conformant, phase preflight, code ${codeOf(result)}`);
});

test("drift from the lock is coded, and does not stop a rehearsal", async () => {
  const root = project();
  await jpack(root, "packs lock");
  writeFileSync(join(root, "a.json"), JSON.stringify(STRICTER));
  expect(codeOf(await callOnce(root, EVALUATE, DECIDE))).toBe("JPS-LOCK-VERIFY");
  expect((await callOnce(root, EVALUATE, { ...DECIDE, rehearsal: true })).isError).toBe(false);
  expect(trailLines(root)).toEqual([]);
});

test("a decision that cannot be recorded is not given", async () => {
  const result = await callOnce(project({ audit: "a file" }), EVALUATE, DECIDE);
  expect(codeOf(result)).toBe("JPS-AUDIT-WRITE");
  expect(JSON.stringify(result)).not.toContain("outcomeId");
});

test("a mismatch is an answer", async () => {
  const result = await callOnce(project({ "a.matrix.json": rows(1, "no") }), "experimental_test_packs", {});
  expect([result.isError, result.structuredContent.status]).toEqual([false, "mismatch"]);
});

test("a report over 16 MiB is refused whole", async () => {
  const long = { cases: [{ ...rows(1).cases[0], id: "x".repeat(1_000_000) }] };
  const result = await callOnce(project({ "a.matrix.json": long }, { copies: 17 }), "experimental_test_packs", {});
  expect(result).toEqual(plain("larger than 16 MiB"));
});

test("markup is escaped in a report's text, and kept in a document's", async () => {
  const pack = JSON.stringify({ ...PACK, decision: { intent: "x", question: "<b>&" } });
  const root = project({ "a.json": pack });
  expect((await callOnce(root, "list_packs")).content[0].text).toContain("\\u003cb\\u003e\\u0026");
  expect((await callOnce(root, "get_pack", { pack_id: "a" })).content[0].text).toBe(pack);
});

test("an edited pack is live at the next call", async () => {
  const root = project();
  const server = session(root);
  for (const [pack, outcomeId] of [
    [PACK, "yes"],
    [STRICTER, "no"],
    [PACK, "yes"],
  ]) {
    writeFileSync(join(root, "a.json"), JSON.stringify(pack).padEnd(2000));
    const { structuredContent } = await server.call(EVALUATE, { ...DECIDE, rehearsal: true });
    expect(structuredContent.disposition.outcomeId).toBe(outcomeId);
  }
  await server.end();
});

test("a path that leaves the project looks the same as a missing one", async () => {
  const [root, other] = [project(), project()];
  symlinkSync(join(other, "corpus"), join(root, "link"));
  const refusalOf = async (suite) => {
    const { isError, content } = await callOnce(root, "test_conformance", { suite });
    return [isError, content[0].text.replaceAll(suite, "SUITE")];
  };
  const missing = await refusalOf("absent");
  expect(missing[0]).toBe(true);
  for (const suite of ["link", join(other, "corpus"), `../${other.split("/").at(-1)}/corpus`])
    expect(await refusalOf(suite)).toEqual(missing);
});

test("without a project, lists are empty and a pack given inline still decides", async () => {
  const empty = folderWith();
  expect((await callOnce(empty, "list_packs")).structuredContent).toMatchObject({ status: "none", packs: [] });
  expect(await callOnce(empty, EVALUATE, DECIDE)).toEqual(plain("no project"));
  expect((await callOnce(empty, EVALUATE, { pack: PACK, facts: FACTS })).isError).toBe(false);
});

test("$JPACK_CONFIG selects the project", async () => {
  const root = project();
  const server = session(folderWith(), { env: { JPACK_CONFIG: join(root, "jpack.json") } });
  await server.call(EVALUATE, DECIDE);
  await server.end();
  expect(trailLines(root).map((line) => JSON.parse(line).surface)).toEqual([`mcp ${EVALUATE}`]);
});
