import { expect, test } from "bun:test";
import { DECIDE, project } from "./testing/project.ts";
import { exchange, request, toolCall } from "./testing/session.ts";

const initialize = (protocolVersion) => request(0, "initialize", { protocolVersion });
const meta = (version) => ({
  _meta: { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} },
});
const NOTICE = { jsonrpc: "2.0", method: "notifications/initialized" };

test("a missing resource has the code that the revision gives it", async () => {
  const uri = "jpack://packs/nope";
  const old = await exchange(project(), initialize("2025-11-25"), request(1, "resources/read", { uri }));
  const stateless = await exchange(project(), request(1, "resources/read", { uri, ...meta("2026-07-28") }));
  expect(old.messages[1].error).toMatchObject({ code: -32002, data: { uri } });
  expect(stateless.messages[0].error).toMatchObject({ code: -32602, data: { uri } });
});

test.each(["tools", "prompts", "resources", "resources/templates"])(
  "%s/list refuses a cursor that it never gave",
  async (kind) => {
    const { messages } = await exchange(project(), request(1, `${kind}/list`, { cursor: "page-2" }));
    expect(messages[0].error.code).toBe(-32602);
  },
);

test("an unknown revision is refused after the first request too, and costs only its request", async () => {
  const versions = ["2026-07-28", "2099-01-01", "2026-07-28"];
  const { messages } = await exchange(
    project(),
    ...versions.map((version, id) => request(id, "prompts/list", meta(version))),
  );
  expect(messages.map(({ error }) => error?.code)).toEqual([undefined, -32022, undefined]);
  expect(messages[1].error.data).toEqual({ supported: ["2026-07-28"], requested: "2099-01-01" });
});

test("a batch is answered with one array under 2025-03-26, and refused under any other revision", async () => {
  const batch = [toolCall(1, "experimental_evaluate", DECIDE), NOTICE, 7, request(2, "ping"), initialize("2025-03-26")];
  const { messages } = await exchange(project(), initialize("2025-03-26"), batch, [NOTICE], [], request(3, "ping"));
  expect(messages.slice(1)).toMatchObject([
    [
      { id: 1, result: { structuredContent: { status: "evaluated" } } },
      { id: null, error: { code: -32600 } },
      { id: 2, result: {} },
      { id: 0, error: { code: -32600 } },
    ],
    { id: null, error: { code: -32600 } },
    { id: 3, result: {} },
  ]);
  expect((await exchange(project(), initialize("2025-06-18"), batch)).messages[1].error.code).toBe(-32600);
});
