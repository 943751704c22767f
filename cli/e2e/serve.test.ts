import { expect, setDefaultTimeout, test } from "bun:test";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";
import { execa } from "execa";
import { OpenAPIClientAxios } from "openapi-client-axios";
import { EXECUTABLE, folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";
import { until } from "../govern/testing/project.ts";
import { lacks } from "./testing/needs.ts";
import { echoProject, head, recordsIn, startServer, YES } from "./testing/server.ts";

setDefaultTimeout(60_000);

const AUDITED = { audit: { dir: "audit" } };

function exampleProject() {
  const root = folderWith();
  for (const name of ["packs", "graphs"]) cpSync(join(REPOSITORY, name), join(root, name), { recursive: true });
  return root;
}

test("a decision names its pack and its record, and a rehearsal leaves none", async () => {
  const root = echoProject(AUDITED);
  await using server = await startServer(root);
  const rehearsed = (await server.decide({ ...YES, rehearsal: true })).json;
  expect([rehearsed.rehearsal, rehearsed.record]).toEqual([true, undefined]);
  expect(existsSync(join(root, "audit/evaluations.jsonl"))).toBe(false);

  const { json } = await server.decide('{"facts": {"in": {"answer": "yes"}, "n": 1.10}, "ref": "order-7"}');
  const [record] = recordsIn(join(root, "audit"));
  expect(json).toEqual({
    disposition: record.disposition,
    pack: { id: "https://example.com/echo", version: "1.0.0", digest: record.pack.digest },
    record: { trail: record.trail, sequence: 1 },
  });
  expect([record.ref, record.surface, json.disposition.outcomeId]).toEqual(["order-7", "serve", "yes"]);
  expect(readFileSync(join(root, "audit/evaluations.jsonl"), "utf8")).toContain('"n":1.10');
});

test("an unresolved case is a 200, with what it needs if that is asked for", async () => {
  await using server = await startServer(echoProject());
  const { status, json } = await server.decide({ facts: {}, explain: true });
  expect([status, json.disposition.reasons, json.explanation.needs.facts]).toEqual([200, ["unknown"], ["/in/answer"]]);
  expect((await server.decide({ facts: { in: { answer: 7 } } })).json.warnings[0].path).toBe("/in/answer");
});

test("the formulas' values come with the explanation", async () => {
  await using server = await startServer(exampleProject());
  const ask = async (explain) =>
    (await server.ask("/v1/packs/means-test/decide", { facts: { members: [] }, explain })).json;
  expect((await ask(true)).values).toMatchObject({ size: "0", benefit: null });
  expect((await ask(false)).values).toBeUndefined();
});

test("a graph takes shared facts or inputs by node", async () => {
  const root = echoProject(AUDITED);
  await using server = await startServer(root);
  for (const body of [YES, { inputs: { first: YES } }]) {
    const { json } = await server.ask("/v1/graphs/chain/decide", body);
    expect(json).toMatchObject({ disposition: { outcomeId: "yes" }, graph: { id: "chain" }, handoffs: [] });
  }
  expect((await server.ask("/v1/graphs/chain/decide", { ...YES, inputs: {} })).status).toBe(400);
  expect((await jpack(root, "audit replay --format json")).json.summary).toMatchObject({ total: 2, same: 2 });
});

test("each bad request gets problem details, and costs only itself", async () => {
  await using server = await startServer(echoProject({ requireComparableFacts: true }));
  const cases = [
    [400, "EVALUATION-INPUT-JSON", () => server.decide("{")],
    [400, "EVALUATION-INPUT-JSON", () => server.decide('{"facts": {}, "facts": {}}')],
    [400, "EVALUATION-INPUT-JSON", () => server.decide({ facts: JSON.stringify(YES.facts) })],
    [400, "REQUEST-SHAPE", () => server.decide({ ...YES, rehersal: true })],
    [400, "REQUEST-SHAPE", () => server.decide({ ...YES, rehearsal: "true" })],
    [400, "REQUEST-SHAPE", () => server.decide({})],
    [400, "REQUEST-SHAPE", () => server.ask("/v1/packs/echo/decide?rehearsal=true", YES)],
    [400, "FACTS-COMPARABLE-REQUIRED", () => server.decide({ facts: { in: { answer: 7 } } })],
    [403, "REQUEST-ORIGIN", () => server.decide(YES, { origin: "https://example.com" })],
    [404, "PROJECT-UNKNOWN-PACK", () => server.ask("/v1/packs/chain/decide", YES)],
    [404, "REQUEST-PATH", () => server.ask("/constructor")],
    [405, "REQUEST-METHOD", () => server.ask("/v1/packs/echo/decide")],
    [413, "RESOURCE-REQUEST-BYTE-LIMIT", () => server.decide({ facts: { pad: "x".repeat(11 * 2 ** 20) } })],
    [415, "REQUEST-MEDIA-TYPE", () => server.decide(YES, { "content-type": "text/plain" })],
  ];
  for (const [status, code, send] of cases) {
    const answer = await send();
    expect([answer.status, answer.type, answer.json.code]).toEqual([status, "application/problem+json", `JPS-${code}`]);
  }
  const foreign = server.open(`${head("/v1/packs/echo/decide", 2, "example.com")}{}`);
  await until(() => foreign.received.includes("JPS-REQUEST-HOST"));
  expect((await server.decide()).status).toBe(200);
});

test("with a token, all but health need it; off loopback there must be one", async () => {
  const root = echoProject();
  await using server = await startServer(root, [], { env: { JPACK_TOKEN: "s3cret" } });
  const answers = await Promise.all([
    server.decide(),
    server.decide(YES, { authorization: "Bearer s3cre" }),
    server.ask("/metrics"),
    server.ask("/openapi.json"),
    server.ask("/healthz"),
    server.decide(YES, { authorization: "Bearer s3cret" }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 401, 401, 200, 200]);
  for (const [host, JPACK_TOKEN] of [["0.0.0.0"], ["127.0.0.1", ""]]) {
    const argv = ["serve", "--port", "0", "--host", host];
    const { exitCode, stderr } = await execa(EXECUTABLE, argv, { cwd: root, env: { JPACK_TOKEN }, reject: false });
    expect([exitCode, stderr]).toEqual([3, expect.stringContaining("JPACK_TOKEN")]);
  }
});

test("a batch answers each line in order, and a bad line costs only itself", async () => {
  const root = echoProject(AUDITED);
  await using server = await startServer(root);
  const lines = Array.from({ length: 3000 }, (_, n) => (n === 5 ? "{" : JSON.stringify({ ...YES, id: `case-${n}` })));
  const { text } = await server.ask("/v1/packs/echo/batch", lines.join("\r\n"), {
    "content-type": "application/x-ndjson",
  });
  const answers = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers.map(({ line }) => line)).toEqual(lines.map((_, n) => n + 1));
  expect(answers.splice(5, 1)).toMatchObject([{ status: 400, code: "JPS-EVALUATION-INPUT-JSON" }]);
  const records = recordsIn(join(root, "audit"));
  expect(answers.map(({ ref, record }) => [ref, record.sequence])).toEqual(
    records.map(({ ref, sequence }) => [ref, sequence]),
  );
});

test("a refused line of a batch still names its case, and says what is wrong with its id", async () => {
  await using server = await startServer(echoProject());
  const lines = [
    { id: "a", fact: {} },
    { ...YES, id: 7 },
    { ...YES, id: "b", ref: "c" },
  ];
  const { text } = await server.ask("/v1/packs/echo/batch", lines.map((line) => JSON.stringify(line)).join("\n"));
  expect(Bun.JSONL.parse(text)).toMatchObject([
    { status: 400, ref: "a" },
    { status: 400, detail: "`id` must be a string" },
    { status: 400, ref: "c", detail: expect.stringContaining("not both") },
  ]);
});

test("whatever the members hold, the answer is a decision or the request's own fault", async () => {
  await using server = await startServer(exampleProject());
  const values = ["null", "[]", "{}", '""', "1e400", '{"__proto__":{}}', '{"vendor":[]}', '{"vendor":{"facts":null}}'];
  const bodies = values.flatMap((first) => [
    `{"inputs":${first}}`,
    ...values.map((second) => `{"facts":${first},"evidence":${second},"explain":true}`),
  ]);
  for (const path of ["packs/refunds", "packs/means-test-table", "graphs/vendor-expense"]) {
    const answers = Bun.JSONL.parse((await server.ask(`/v1/${path}/batch`, bodies.join("\n"))).text);
    expect(answers.filter(({ disposition, status }) => disposition || status === 400)).toHaveLength(bodies.length);
  }
});

test("a batch is answered while it is still being sent", async () => {
  await using server = await startServer(echoProject());
  const raw = server.open(`${head("/v1/packs/echo/batch", 10_000)}${JSON.stringify(YES)}\n`);
  await until(() => raw.received.includes('"outcomeId":"yes"'));
  server.child.kill("SIGTERM");
  await until(() => raw.received.includes("JPS-SERVE-STOPPING"));
  expect(raw.received).toContain('"stopped":true,"answered":1');
});

test("metrics count decisions, and hold no fact", async () => {
  await using server = await startServer(echoProject());
  await server.decide({ facts: { in: { answer: "yes" }, name: "Zebedee" }, ref: "Zebedee" });
  await server.ask("/v1/packs/Zebedee/decide", YES);
  const { text } = await server.ask("/metrics");
  expect(text).toContain('jpack_decisions_total{pack="echo",kind="outcome",outcome="yes",rehearsal="false"} 1\n');
  expect(text).not.toContain("Zebedee");
});

test("the OpenAPI document is valid, and a client made from it decides every example row", async () => {
  await using server = await startServer(exampleProject());
  const definition = (await server.ask("/openapi.json")).json;
  expect(await new Validator().validate(structuredClone(definition))).toEqual({ valid: true });
  expect(definition.components.schemas.RefundsOutcome).toMatchObject({ type: "string", enum: expect.any(Array) });
  const ajv = new Ajv({ strict: false }).addSchema(definition, "api");
  const axiosConfigDefaults = { baseURL: server.origin, proxy: false };
  const client = await new OpenAPIClientAxios({ definition: structuredClone(definition), axiosConfigDefaults }).init();
  const { cases } = JSON.parse(readFileSync(join(REPOSITORY, "matrices/refunds.matrix.json"), "utf8"));
  for (const { facts, evidenceAvailability: evidence, expectedDisposition } of cases.filter(
    (row) => row.expectedDisposition,
  )) {
    const { data } = await client.decideRefunds(null, { facts, evidence });
    expect(data.disposition).toEqual(expectedDisposition);
    expect(ajv.validate("api#/components/schemas/RefundsAnswer", data) || ajv.errors).toBe(true);
  }
});

test.skipIf(lacks("python3", Bun.which("python3")))("the manual's Python decides a case", async () => {
  await using server = await startServer(exampleProject());
  const manual = readFileSync(join(REPOSITORY, "docs/production.md"), "utf8");
  const [, program, printed] = /```python\n(.*?)```\s+It prints `(.*?)`/s.exec(manual);
  const env = { JPACK_URL: server.origin, no_proxy: "*" };
  expect((await execa("python3", ["-c", program], { env })).stdout).toBe(printed);
});
