import { expect, test } from "bun:test";
import { join } from "node:path";
import { folderWith } from "../../cli/argv/testing/run.ts";
import { bunNotice, packageNotices } from "./notices.ts";

const root = folderWith({
  "cli/own.js": "",
  "node_modules/@scope/outer/package.json": { name: "@scope/outer", version: "1.0.0" },
  "node_modules/@scope/outer/LICENSE.md": "outer terms",
  "node_modules/@scope/outer/NOTICE": "outer notice",
  "node_modules/@scope/outer/dist/a.js": "//#region ../node_modules/.pnpm/ajv-formats@3.0.1_ajv@8.18.0/node_modules/x",
  "node_modules/@scope/outer/node_modules/inner/package.json": { name: "inner", version: "2.0.0" },
  "node_modules/@scope/outer/node_modules/inner/license": "inner terms",
  "node_modules/@scope/outer/node_modules/inner/b.js": "",
  "node_modules/bare/package.json": { name: "bare", version: "3.0.0" },
  "node_modules/bare/c.js": "",
});
const inputs = [
  "cli/own.js",
  "node_modules/@scope/outer/dist/a.js",
  "node_modules/@scope/outer/node_modules/inner/b.js",
];
const notices = (paths) => packageNotices(paths.map((path) => join(root, path)));

test("scoped, nested and embedded packages each have their text", () => {
  const text = notices(inputs);
  expect(text).toMatch(/@scope\/outer 1\.0\.0\n=+\n\nouter terms\n\nouter notice\n/);
  expect(text).toMatch(/inner 2\.0\.0\n=+\n\ninner terms\n/);
  expect(text).toMatch(/ajv-formats 3\.0\.1\n=+\n\nMIT License/);
});

test("the order and repeats of the inputs change nothing", () => {
  expect(notices([...inputs.toReversed(), ...inputs])).toBe(notices(inputs));
});

test("a bundled package without a licence stops the build", () => {
  expect(() => notices(["node_modules/bare/c.js"])).toThrow("bare is bundled");
});

test("Bun's notice names what it links", () => {
  expect(bunNotice()).toMatch(/JavaScriptCore.*LGPL.*boringssl/s);
});
