import { expect, test } from "bun:test";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { jpack } from "../../argv/testing/run.ts";
import { all, fact, packWith, requirement, rule } from "../../core/evaluate/testing/packs.ts";
import { runtimeFault } from "../process.ts";
import { JUDGED, PAY_COMMAND, projectWith } from "../testing/project.ts";

const pay = (members) => ({ tools: { pay: { ...PAY_COMMAND, ...members } } });
const remote = (url) => ({ mcpServers: { s: { url } }, tools: {} });
const twice = { a: { server: "s", name: "b", tier: "readonly" }, b: { server: "s", ...JUDGED } };

test.each([
  [pay({ alow: [] }), "unknown member `alow`"],
  [pay({ pack: "payment" }), "the project has no pack `payment`"],
  [pay({ allow: ["yess"] }), "has no outcome `yess`"],
  [pay({ allow: undefined }), "`allow` is missing"],
  [pay({ pack: undefined }), "needs a `pack` or a `graph`"],
  [pay({ graph: "g" }), "not both"],
  [pay({ tier: "readonly" }), "never judged"],
  [pay({ params: [{ name: "a", type: "string", required: false }] }), "always required"],
  [pay({ params: [{ name: "a", type: "string", enum: [1] }] }), "is not of the type"],
  [pay({ params: [{ name: "a=b", type: "string" }] }), "must be letters"],
  [{ tools: { govern_status: PAY_COMMAND } }, "reserved"],
  [{ tools: { "a b": PAY_COMMAND } }, "must be 1 to 64"],
  [{ tools: { a: { server: "none", tier: "readonly" } } }, "has no `none`"],
  [{ mcpServers: { s: { command: "x" } }, tools: twice }, "listed twice"],
  [{ governVersion: "2", tools: {} }, "is not supported"],
])("startup stops, with the place, for %j", async (config, cause) => {
  const { exit, stdout, stderr } = await jpack(projectWith(config), "govern");
  expect(stderr).toContain(cause);
  expect(stderr).toMatch(/jpack\.govern\.json:\d+:\d+/);
  expect([exit > 0, stdout]).toEqual([true, ""]);
});

test.each(["http://example.invalid/mcp", "http://127.0.0.1.example.invalid/mcp", "https://a:b@example.invalid"])(
  "%s is no address for a server",
  async (url) => {
    expect((await jpack(projectWith(remote(url)), "govern check")).stderr).toContain("must be an HTTPS address");
  },
);

test("a mismatch with the lock stops startup, but not a rehearsal", async () => {
  const config = {
    configVersion: "4",
    requireReviewed: true,
    packs: { payments: { path: "packs/payments.pack.json" } },
  };
  const root = projectWith(pay({}), { "jpack.json": config });
  expect((await jpack(root, "govern")).stderr).toContain("has no lock");
  await jpack(root, "packs lock");
  expect((await jpack(root, "govern check")).exit).toBe(0);
  appendFileSync(join(root, "packs/payments.pack.json"), "\n");
  expect((await jpack(root, "govern")).stderr).toContain("has changed since it was locked");
  expect((await jpack(root, "govern check")).exit).toBe(1);
  expect((await jpack(root, "govern try pay")).exit).toBe(0);
  rmSync(join(root, "jpack.json"));
  expect((await jpack(root, "govern")).stderr).toContain("that it locks is gone");
});

test("check reports exactly what no call can supply", async () => {
  const possible = [
    "/tool",
    "/arguments/amount",
    "/decimal/amount",
    "/supplied/file",
    "/segments/file/2",
    "/caller/subject",
  ];
  const impossible = [
    "/amount",
    "/arguments/amont",
    "/arguments/amount/x",
    "/decimal/file",
    "/segments/amount/0",
    "/caller/role",
  ];
  const when = all(...[...possible, ...impossible].map((path) => fact(path, "equals", "x")));
  const pack = packWith({ rules: [rule("reads", when, "yes")], evidenceRequirements: [requirement("form")] });
  const other = { ...PAY_COMMAND, params: [{ name: "file", type: "path" }] };
  const root = projectWith({ tools: { pay: PAY_COMMAND, other } }, { "packs/payments.pack.json": pack });
  const { exit, json } = await jpack(root, "govern check --format json");
  const errors = json.findings.filter(({ severity }) => severity === "error");
  expect(errors.map(({ path, code }) => path ?? code)).toEqual([...impossible, "JPS-GOVERN-EVIDENCE"]);
  expect(exit).toBe(1);
});

test("--http needs its member, and keys that are public", async () => {
  expect((await jpack(projectWith(pay({})), "govern --http")).stderr).toContain("needs an `http` member");
  const http = { resource: "https://example.com/mcp", issuer: "me", jwksFile: "keys.json" };
  const root = projectWith({ ...pay({}), http }, { "keys.json": { keys: [{ kty: "oct", k: "c2VjcmV0" }] } });
  expect((await jpack(root, "govern --http")).stderr).toContain("only public keys belong here");
});

test("an old Node is refused with the version that is needed", () => {
  expect(runtimeFault({ node: "20.19.0" }).refusal.message).toContain("needs Node 22.16 or later");
  expect([runtimeFault({ node: "24.0.0" }), runtimeFault({ node: "20.0.0", deno: "2.9.6" })]).toEqual([
    undefined,
    undefined,
  ]);
});
