import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { JUDGED, projectWith } from "../testing/project.ts";

const command = (type) => ({ tier: "readonly", argv: ["true"], params: [{ name: "file", type }] });
const server = { command: "unused" };
const definition = { name: "open", inputSchema: { type: "object", properties: { file: {} } } };
const outside = folderWith({ "secret.txt": "" });
const root = projectWith(
  {
    mcpServers: { files: server },
    tools: {
      read: command("path"),
      make: command("new-path"),
      open: { server: "files", tier: "readonly", paths: ["file"] },
      save: { server: "files", tier: "c1", paths: ["file"], ...JUDGED },
    },
  },
  {
    "jpack.govern.pins.json": {
      pinsVersion: "1",
      tools: { open: { server, definition }, save: { server, definition } },
    },
    "notes/a.md": "",
    "src/deep/b.ts": "",
    ".env": "",
    "-rf": "",
  },
);
const links = {
  out: outside,
  deep: "../src/deep",
  env: "../.env",
  dangling: "gone.md",
  far: join(outside, "new"),
  loop: "loop",
  "caf\u00e9": "../src",
  Keys: "../.env",
};
for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, "notes", name));

const attempt = async (tool, file) =>
  (await jpack(root, ["govern", "try", tool, "--args", JSON.stringify({ file }), "--format", "json"])).json;

test.each([
  ["read", "./notes/../notes/a.md", "notes/a.md"],
  ["read", "notes/deep/b.ts", "src/deep/b.ts"],
  ["make", "notes/deep/../new.ts", "src/new.ts"],
])("%s %s is judged and passed as %s", async (tool, file, resolved) => {
  expect(await attempt(tool, file)).toMatchObject({
    argv: ["true", "--", resolved],
    facts: { arguments: { file: resolved }, segments: { file: resolved.split("/") } },
  });
});

test.each([
  [
    "read",
    [
      "missing",
      "notes",
      "",
      "notes/out/secret.txt",
      join(root, "notes/a.md"),
      "notes/loop",
      ".env",
      "notes/env",
      "a\0b",
    ],
  ],
  ["read", ["missing", "jpack.govern.json", "jpack.govern.pins.json", "packs/payments.pack.json"]],
  [
    "make",
    ["notes/a.md", "notes/dangling", "notes/far", "notes/out/new", "no/folder", "notes/a.md/x", "../new", ".hidden"],
  ],
  ["make", ["notes/a.md", "jpack.json", "JPACK.LOCK.JSON", "packs/new.pack.json", "graphs"]],
])("%s refuses all of these in the same words: %j", async (tool, files) => {
  const answers = new Set();
  for (const file of files) {
    const { verdict, code, message } = await attempt(tool, file);
    expect([file, verdict, code]).toEqual([file, "VOID", "JPS-GOVERN-PATH"]);
    answers.add(message);
  }
  expect(answers.size).toBe(1);
});

test("a path that resolves to something like a flag is refused", async () => {
  expect((await attempt("read", "./-rf")).code).toBe("JPS-GOVERN-ARGUMENTS");
});

test("a server gets absolute paths, which need not exist", async () => {
  const { facts } = await attempt("open", ["notes/deep/../x/y", join(root, "notes/dangling"), "."]);
  expect(facts.arguments.file).toEqual([join(root, "src/x/y"), join(root, "notes/gone.md"), root]);
  expect(facts.segments.file).toEqual([["src", "x", "y"], ["notes", "gone.md"], []]);
});

test.each([["../x"], [outside], ["notes/far"], ["none/../notes/out/x"], [["notes", ".."]], [7]])(
  "a server is never sent %j",
  async (file) => {
    expect((await attempt("open", file)).code).toBe("JPS-GOVERN-PATH");
  },
);

test.each([
  ["notes/cafe\u0301/new", ["src", "new"]],
  ["notes/\u212aeys", [".env"]],
  ["notes/new/e\u0301", ["notes", "new", "e\u0301"]],
])("%j is judged as the entry that a server would take it for", async (file, segments) => {
  expect((await attempt("open", file)).facts.segments.file).toEqual(segments);
});

test("no verdict or tier lets a server's tool at the holds, or lets it change the policy", async () => {
  const policy = ["jpack.govern.json", "jpack.json", "packs", "packs/payments.pack.json"];
  for (const file of [".jpack", ".jpack/govern/holds/x.json", "notes/.. ", "notes/..\\src"])
    expect([file, (await attempt("open", file)).code]).toEqual([file, "JPS-GOVERN-PATH"]);
  for (const file of policy) {
    expect([file, (await attempt("save", file)).code]).toEqual([file, "JPS-GOVERN-PATH"]);
    expect((await attempt("open", file)).runs).toBe(true);
  }
  for (const file of [".", "packs.md", ".gitignore"]) expect((await attempt("save", file)).runs).toBe(true);
});
