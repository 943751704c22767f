import { expect, setDefaultTimeout, test } from "bun:test";
import fc from "fast-check";
import { MIB } from "../../core/json/limits.ts";
import { exchange, request, session } from "../../mcp/testing/session.ts";
import { lineSplitter } from "./lines.ts";
import { readMessage } from "./message.ts";
import { LineTransport } from "./transport.ts";

setDefaultTimeout(30_000);

const PING = request("next", "ping");
const ping = (members) => `{"jsonrpc":"2.0","method":"ping",${members}}`;
const READING = { lineBytes: 200, json: { depth: 8, nodes: 100, tokenBytes: 200 } };

test.each([
  [Buffer.from(ping('"id":"\xff"'), "latin1"), -32700, null],
  ["{", -32700, null],
  [`\ufeff${ping('"id":1')}`, -32700, null],
  [`\u00a0${ping('"id":1')}`, -32700, null],
  [`${ping('"id":1')} x`, -32700, null],
  [ping('"id":1,"x":"\\ud800"'), -32700, null],
  [ping('"id":1,"x":1,"x":"\\udc00"'), -32700, null],
  [ping('"id":1,"x":1,"x":'), -32700, null],
  [`[${ping('"id":1')}]`, -32600, null],
  ["null", -32600, null],
  ...["null", "1.0", "1e2", "1e+21", "1.5", "true", "[]"].map((id) => [ping(`"id":${id}`), -32600, null]),
  [ping('"id":1,"id":1'), -32600, null],
  [ping('"id":1,"ID":2'), -32600, null],
  [ping('"Id":2'), -32600, null],
  [ping('"id":1,"x":"\\\\ud800","x":"\\ud83d\\ude00"'), -32600, 1],
  [ping('"id":1,"Method":"x"'), -32600, 1],
  [ping('"id":1,"param\u017f":{}'), -32600, 1],
  [ping('"id":1,"params":null'), -32600, 1],
  [ping('"params":1.0'), -32600, null],
  ['{"id":1,"method":"ping"}', -32600, 1],
  ['{"jsonrpc":"2.0","id":1,"result":{}}', -32600, 1],
  ["{}", -32600, null],
  [ping('"id":1,"params":{"a":1,"a":1}'), -32602, 1],
  [ping('"id":1,"params":{"_Meta":{}}'), -32602, 1],
  [ping('"id":1,"params":{"_meta":{"a":1,"a":1}}'), -32602, 1],
  ['{"jsonrpc":"2.0","id":1,"method":"constructor"}', -32601, 1],
  ['{"jsonrpc":"2.0","id":1,"method":"notifications/initialized"}', -32601, 1],
])("%s gets error %d, and costs only itself", async (line, code, id) => {
  expect((await exchange("/", line, PING)).messages).toEqual([
    { jsonrpc: "2.0", id, error: { code, message: expect.any(String) } },
    { jsonrpc: "2.0", id: "next", result: {} },
  ]);
});

test.each(["", " \t\r", '{"jsonrpc":"2.0","method":"nothing"}', ping('"params":{"a":1,"a":1}')])(
  "%j is not answered",
  async (line) => expect((await exchange("/", line, PING)).messages.map(({ id }) => id)).toEqual(["next"]),
);

test("ids come back as they were written, even if one is used twice", async () => {
  const ids = ["123456789012345678901234567890", "9007199254740993", "-0", "0", '""', '"7"', "7", "7"];
  const { lines } = await exchange("/", ...ids.map((id) => `${ping(`"id":${id},"x":{"a":1,"a":1},"params":[]`)}\r`));
  expect(lines).toEqual(ids.map((id) => `{"jsonrpc":"2.0","id":${id},"result":{}}\n`));
});

test("a last line needs no newline", async () => {
  const server = session("/");
  server.input.write(ping('"id":1'));
  await server.end();
  expect(server.messages).toEqual([{ jsonrpc: "2.0", id: 1, result: {} }]);
});

test("a line of 16 MiB is read, and a longer one is refused under its id", async () => {
  const [first, last] = [(pad) => ping(`"id":1,"x":"${pad}"`), (pad) => ping(`"x":"${pad}","id":"z"`)];
  const sized = (make, bytes) => make("a".repeat(bytes - make("").length));
  const nested = (pad) => ping(`"x":"${pad}","y":{"a":1,"id":5}`);
  const lines = [sized(first, 16 * MIB), ...[first, last, nested].map((make) => sized(make, 16 * MIB + 1))];
  const { messages } = await exchange("/", ...lines, PING);
  expect(messages.map(({ id, error }) => [id, error?.code])).toEqual([
    [1, undefined],
    [1, -32600],
    ["z", -32600],
    [null, -32600],
    ["next", undefined],
  ]);
});

test("lines do not depend on how the bytes arrive, and a long one keeps only its ends", () => {
  const lines = fc.array(fc.stringMatching(/^[a-z]{1,900}$/, { size: "max" }), { maxLength: 4 });
  const property = fc.property(lines, fc.integer({ min: 1, max: 700 }), (texts, step) => {
    const seen = [];
    const splitter = lineSplitter(400, (line) => seen.push(line.head ? `${line.head}…${line.tail}` : String(line)));
    const bytes = Buffer.from(texts.join("\n"));
    for (let at = 0; at < bytes.length; at += step) splitter.push(bytes.subarray(at, at + step));
    splitter.end();
    expect(seen).toEqual(texts.map((text) => (text.length > 400 ? `${text.slice(0, 256)}…${text.slice(-256)}` : text)));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("where responses are expected, their numbers stay exact in and out", async () => {
  const line = '{"jsonrpc":"2.0","id":1,"result":{"n":[1.10,9007199254740993]}}';
  const { message } = readMessage(Buffer.from(line), { ...READING, responses: true });
  const written = [];
  await new LineTransport((text) => written.push(text)).send({ jsonrpc: "2.0", method: "m", params: message.result });
  expect(written).toEqual(['{"jsonrpc":"2.0","method":"m","params":{"n":[1.10,9007199254740993]}}\n']);
});

test("outside a queue, a cancel reaches the SDK under the id that it knows", async () => {
  const [delivered, written] = [[], []];
  const transport = new LineTransport((text) => written.push(text));
  transport.onmessage = (message) => delivered.push(message);
  const id = "9007199254740993";
  for (const line of [
    ping(`"id":${id}`),
    `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":${id}}}`,
  ])
    transport.accept(readMessage(Buffer.from(line), READING));
  expect(delivered[1].params.requestId).toBe(delivered[0].id);
  await transport.drained();
  await transport.send({ jsonrpc: "2.0", id: delivered[0].id, result: {} });
  expect(written).toEqual([]);
});

test.each(['{"jsonrpc":"2.0","id":3,"result":{"a":"\\ud800"}}', '{"result":{"a":NaN},"jsonrpc":"2.0","id":3}'])(
  "the response %s does not parse, and keeps its id",
  (line) => {
    expect(readMessage(Buffer.from(line), { ...READING, responses: true })).toMatchObject({ kind: "fault", id: 3 });
  },
);
