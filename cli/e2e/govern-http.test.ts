import { afterAll, beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { createHash } from "node:crypto";
import { calculateJwkThumbprint, exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { callText, HTTP, INITIALIZE, KEYS, now, started, tokenWith } from "../govern/testing/process.ts";
import { callsReceived, linesIn, logOf, projectWith, rawProject, summary, until } from "../govern/testing/project.ts";
import { rawHttp } from "../govern/testing/raw-http.ts";

setDefaultTimeout(60_000);

const ENVELOPE =
  '{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}';
const root = projectWith({}, { "keys.json": KEYS });
const stranger = await generateKeyPair("ES256");
let [downstream, governor, address] = [];

beforeAll(async () => {
  downstream = await rawHttp(root, "events");
  rawProject({ url: downstream.url }, { http: { ...HTTP, origins: ["https://app.example.com"] } }, root);
  governor = started(root, ["--http", "--port", "0"]);
  address = await governor.address();
});
afterAll(async () => {
  await governor[Symbol.asyncDispose]();
  downstream.stop();
});

const bearer = async (...token) => ({ authorization: `Bearer ${await tokenWith(...token)}` });

async function post(body, headers, { to = address, signal } = {}) {
  const standard = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const response = await fetch(to, { method: "POST", body, headers: { ...standard, ...headers }, signal });
  const text = await response.text();
  return { status: response.status, headers: response.headers, text, ...JSON.parse(/\{.*\}/.exec(text)?.[0] ?? "{}") };
}

function call(headers, name = "pay", given = '{"amount":5}', options = {}) {
  const mirrored = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": name };
  return post(callText(1, name, given, ENVELOPE), { ...mirrored, ...headers }, options);
}

async function session(headers) {
  return { ...headers, "mcp-session-id": (await post(INITIALIZE, headers)).headers.get("mcp-session-id") };
}

async function expectRefused(status, send) {
  const before = callsReceived(root).length;
  const response = await send();
  expect([response.status, callsReceived(root).length]).toEqual([status, before]);
  return response;
}

test.each([
  ["missing", async () => ({})],
  ["expired", () => bearer({ exp: now() - 90 })],
  ["without an expiry", () => bearer({ exp: undefined })],
  ["not yet valid", () => bearer({ nbf: now() + 600 })],
  ["for another audience", () => bearer({ aud: "https://other.example.com" })],
  ["from another issuer", () => bearer({ iss: "https://other.example.com" })],
  ["without a subject", () => bearer({ sub: "" })],
  ["signed by a stranger", () => bearer({}, stranger.privateKey)],
  ["signed with the public key as a secret", () => bearer({}, Buffer.from(JSON.stringify(KEYS.keys[0])), "HS256")],
  ["bound to a key", () => bearer({ cnf: { jkt: "x" } })],
  [
    "unsigned",
    async () => ({
      authorization: `Bearer ${new UnsecuredJWT({ iss: HTTP.issuer, aud: HTTP.resource, sub: "a", exp: now() + 60 }).encode()}`,
    }),
  ],
])("a token that is %s gets 401", async (_, headers) => {
  const response = await expectRefused(401, async () => call(await headers()));
  const [, path] = /resource_metadata="https:\/\/tools.example.com(.*?)"/.exec(
    response.headers.get("www-authenticate"),
  );
  expect(await (await fetch(new URL(path, address))).json()).toMatchObject({
    resource: HTTP.resource,
    authorization_servers: [HTTP.issuer],
  });
});

test.each([
  [undefined, "medium"],
  ["jpack:highest other", "medium"],
  ["other jpack:high", "high"],
  ["jpack:high jpack:sovereign", "sovereign"],
])("the scope %p gives the authority %s, which is no approval", async (scope, authority) => {
  const headers = await bearer({ scope });
  expect(summary(await call(headers))).toBe("ran");
  expect(summary(await call(headers, "pay", '{"amount":500}'))).toBe("HOLD HELD");
  expect(logOf(root).at(-1).facts.caller).toEqual({ subject: "agent", authority });
  expect(JSON.stringify([downstream.headers, linesIn(root, "received"), logOf(root)])).not.toContain(
    headers.authorization.slice(-40),
  );
});

test("a DPoP proof is for one request, and works once even at another governor", async () => {
  const holder = await generateKeyPair("ES256");
  const token = await tokenWith({ cnf: { jkt: await calculateJwkThumbprint(await exportJWK(holder.publicKey)) } });
  const ath = createHash("sha256").update(token).digest("base64url");
  const proving = async (claims = {}, keys = holder, typ = "dpop+jwt") => ({
    authorization: `DPoP ${token}`,
    dpop: await new SignJWT({ jti: crypto.randomUUID(), htm: "POST", htu: HTTP.resource, iat: now(), ath, ...claims })
      .setProtectedHeader({ alg: "ES256", typ, jwk: await exportJWK(keys.publicKey) })
      .sign(keys.privateKey),
  });
  const good = await proving();
  expect(summary(await call(good))).toBe("ran");
  const wrong = [
    { htm: "GET" },
    { htu: address },
    { iat: now() - 70 },
    { iat: now() + 90 },
    { ath: "x" },
    { jti: undefined },
  ];
  const bad = [
    good,
    { authorization: good.authorization },
    proving({}, stranger),
    proving({}, holder, "JWT"),
    ...wrong.map((claims) => proving(claims)),
  ];
  for (const headers of await Promise.all(bad)) await expectRefused(401, () => call(headers));

  const strictRoot = rawProject({ url: downstream.url }, { http: { ...HTTP, requireDpop: true } }, root);
  await using strict = started(strictRoot, ["--http", "--port", "0"]);
  const there = async (headers) => call(headers, "pay", undefined, { to: await strict.address() });
  for (const headers of [good, await bearer()]) await expectRefused(401, () => there(headers));
  expect(summary(await there(await proving()))).toBe("ran");
});

test("origins, contradicting headers, batches, repeats and long bodies are refused", async () => {
  const headers = await bearer();
  const old = await session(headers);
  await expectRefused(403, () => call({ ...headers, origin: "https://evil.example.com" }));
  await expectRefused(400, () => call({ ...headers, "mcp-param-note": "b" }, "pay", '{"amount":5,"note":"a"}'));
  await expectRefused(400, () => call({ ...headers, "mcp-name": "say" }));
  await expectRefused(400, () => call({ ...headers, "mcp-protocol-version": "2025-11-25" }));
  await expectRefused(400, () => post(callText(1, "pay", '{"amount":5}'), { ...old, "mcp-method": "tools/list" }));
  await expectRefused(400, () => post(`[${callText(1, "pay", '{"amount":5}')}]`, old));
  await expectRefused(400, () => call(headers, "pay", '{"amount":5000,"amount":5}'));
  await expectRefused(413, () => call(headers, "pay", `{"amount":5,"note":"${"x".repeat(32 << 20)}"}`));
  await expectRefused(404, async () =>
    post(callText(1, "pay", '{"amount":5}'), { ...old, ...(await bearer({ sub: "b" })) }),
  );
  expect(summary(await call({ ...headers, origin: "https://app.example.com" }))).toBe("ran");
});

test("numbers stay exact in both eras", async () => {
  const headers = await bearer();
  const old = await session(headers);
  for (const send of [
    (name, given) => call(headers, name, given),
    (name, given) => post(callText(1, name, given), old),
  ]) {
    expect(summary(await send("pay", '{"amount":9007199254740993}'))).toBe("VOID DENIED");
    await send("pay", '{"amount":-9007199254740993}');
    expect(callsReceived(root).at(-1)).toContain('{"amount":-9007199254740993}');
    for (const answer of [
      '"result":{"content":[],"structuredContent":{"n":9007199254740993}}',
      '"error":{"code":1,"message":"","data":{"n":9007199254740993}}',
    ])
      expect((await send("say", JSON.stringify({ answer }))).text).toContain('{"n":9007199254740993}');
  }
});

test("a disconnect cancels only under 2026-07-28", async () => {
  const headers = await bearer();
  const old = await session(headers);
  const cancellations = () =>
    linesIn(root, "received").filter((line) => line.includes("notifications/cancelled")).length;
  async function abandon(send) {
    const [controller, before] = [new AbortController(), callsReceived(root).length];
    const reply = send({ signal: controller.signal }).catch(() => {});
    await until(() => callsReceived(root).length > before);
    controller.abort();
    await reply;
  }
  await abandon((options) => post(callText(7, "hang"), old, options));
  await abandon((options) => call(headers, "hang", "{}", options));
  await until(() => cancellations() > 0);
  await call(headers);
  expect(cancellations()).toBe(1);
  await post('{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}', old);
  await until(() => cancellations() === 2);
});

test("clients are led to ask for no scope, and health needs no token", async () => {
  const metadata = await (await fetch(new URL("/.well-known/oauth-protected-resource", address))).json();
  expect(metadata).not.toHaveProperty("scopes_supported");
  expect((await call({})).headers.get("www-authenticate")).not.toContain("scope");
  expect(await (await fetch(new URL("/healthz", address))).json()).toEqual({ status: "ok" });
});

test("under 2026-07-28 a due header is required, and an unknown method is 404", async () => {
  const headers = await bearer();
  const noted = '{"amount":5,"note":"é"}';
  expect((await expectRefused(400, () => call(headers, "pay", noted))).error.code).toBe(-32020);
  expect(summary(await call({ ...headers, "mcp-param-note": "=?base64?w6k=?=" }, "pay", noted))).toBe("ran");
  expect(summary(await post(callText(1, "pay", noted), await session(headers)))).toBe("ran");
  for (const method of ["no/such", "resources/list"]) {
    const body = `{"jsonrpc":"2.0","id":1,"method":"${method}","params":{"_meta":${ENVELOPE}}}`;
    const { status, error } = await post(body, {
      ...headers,
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": method,
    });
    expect([status, error.code]).toEqual([404, -32601]);
  }
});

test("a valid traceparent reaches the server, in a header and in `_meta`", async () => {
  const traceparent = "00-0af7651916cd43dd8448eb211c80319c-00f067aa0ba902b7-01";
  await call({ ...(await bearer()), traceparent });
  expect(JSON.parse(callsReceived(root).at(-1)).params._meta).toEqual({ traceparent });
  expect(downstream.headers.some((headers) => headers.traceparent === traceparent)).toBe(true);
  await call({ ...(await bearer()), traceparent: "any text" });
  expect(JSON.parse(callsReceived(root).at(-1)).params).not.toHaveProperty("_meta");
});

test("a loopback server's credential goes to no proxy, and is never printed", async () => {
  const own = projectWith({});
  using server = await rawHttp(own, "json");
  using proxy = await rawHttp(projectWith({}), "json");
  rawProject({ url: server.url, headers: { authorization: "Bearer hunter2" } }, {}, own);
  const { origin } = new URL(proxy.url);
  const proxied = { HTTP_PROXY: origin, http_proxy: origin, NO_PROXY: "", no_proxy: "" };
  await using it = started(own, [], { ...proxied, BUN_CONFIG_VERBOSE_FETCH: "true" });
  let printed = "";
  for (const stream of [it.child.stdout, it.child.stderr])
    stream.on("data", (chunk) => {
      printed += chunk;
    });
  await it.open();
  expect(summary(await it.call("pay", '{"amount":5}'))).toBe("ran");
  expect(proxy.headers).toEqual([]);
  expect(printed).not.toContain("hunter2");
});
