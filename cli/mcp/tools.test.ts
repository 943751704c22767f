import { expect, setDefaultTimeout, test } from "bun:test";
import { readdirSync } from "node:fs";
import Ajv from "ajv";
import { jpack } from "../argv/testing/run.ts";
import { registry } from "../commands/registry.ts";
import { CASES, casesProject } from "./testing/cases.ts";
import { callOnce, exchange, request, TOOL_NAMES, toolCall } from "./testing/session.ts";

setDefaultTimeout(30_000);

const { tools } = (await exchange("/", request(1, "tools/list"))).messages[0].result;
const ajv = new Ajv({ strict: true });

test("the list is closed, and holds every command that declares a tool", async () => {
  const loaded = await Promise.all(
    Object.values(registry.sections)
      .flat()
      .map(({ load }) => load()),
  );
  const declared = loaded.flatMap(({ command }) => command.tool?.name ?? []);
  expect(tools.map(({ name }) => name)).toEqual(TOOL_NAMES);
  expect(declared.sort()).toEqual([...TOOL_NAMES].sort());
});

test("every tool has a case on both doors", () => {
  expect(new Set(CASES.map(([name]) => name))).toEqual(new Set(TOOL_NAMES));
});

test.each(CASES)("%s gives the payload that argv gives (%#)", async (name, args, argv, status) => {
  const root = casesProject();
  const files = readdirSync(root, { recursive: true });
  const { isError, structuredContent, content } = await callOnce(root, name, args);
  const decides = name === "experimental_evaluate" && !args.rehearsal;
  expect(readdirSync(root, { recursive: true }).length > files.length).toBe(decides);
  expect([isError, structuredContent?.status ?? content[0].text]).toEqual([false, status]);

  const { json } = await jpack(root, `${argv} --format json`);
  const command = { validate: "spec validate", test_conformance: "spec test-conformance" }[name] ?? `mcp ${name}`;
  expect(structuredContent).toEqual({ ...json, command, record: json.record && { ...json.record, sequence: 1 } });
  const isDocument = /get_(?!test_matrix)/.test(name);
  expect(isDocument ? content[0].text : JSON.parse(content[0].text)).toEqual(
    isDocument ? (json.text ?? expect.stringMatching(/^\{\n/)) : structuredContent,
  );

  const { inputSchema, outputSchema } = tools.find((tool) => tool.name === name);
  expect(ajv.validate(inputSchema, args) || ajv.errors).toBe(true);
  expect(ajv.validate(outputSchema, structuredContent) || ajv.errors).toBe(true);
});

test("input schemas are flat, closed and described, and use no list of types", () => {
  for (const { inputSchema } of tools) {
    expect(inputSchema).toMatchObject({ type: "object", additionalProperties: false });
    expect(JSON.stringify(inputSchema)).not.toMatch(/"type":\[|"type":"null"|\$ref/);
    for (const { type, anyOf, description } of Object.values(inputSchema.properties)) {
      expect(type ?? anyOf).toBeDefined();
      expect(description).toMatch(/\w{3}/);
    }
  }
});

test("only experimental_evaluate is marked as writing", () => {
  const writers = tools.filter(({ annotations }) => !annotations.readOnlyHint);
  expect(writers.map(({ name }) => name)).toEqual(["experimental_evaluate"]);
});

const UNWANTED = ["experimental_list_audit", "dialect_init", "get_dialect_schema", "experimental_policy_digest"];

test.each([...UNWANTED.map((name) => [name, "unsupported"]), ["list_pack", "did you mean `list_packs`"]])(
  "%s is refused by name",
  async (name, why) => {
    const { error } = (await exchange("/", toolCall(1, name))).messages[0];
    expect(error).toEqual({ code: -32602, message: expect.stringContaining(name) });
    expect(error.message).toContain(why);
  },
);
