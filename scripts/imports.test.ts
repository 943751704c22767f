import { expect, test } from "bun:test";
import { importFaults } from "./imports.ts";

const faultsOf = (files) => importFaults(new Map(Object.entries(files)));

test("an import may point up the list, and not down", () => {
  expect(faultsOf({ "workspace/a.ts": 'import { b } from "../host/b.ts";' })).toEqual([]);
  expect(faultsOf({ "host/b.ts": 'await import("../workspace/a.ts");' })).toEqual([
    "cli/host/b.ts imports workspace/a.ts, which is below it",
  ]);
});

test("two folders may not import each other, at any depth", () => {
  const files = {
    "govern/judge/a.ts": 'import { b } from "../setup/deep/b.ts";',
    "govern/setup/c.ts": 'import type { A } from "../judge/a.ts";',
  };
  expect(faultsOf(files)).toEqual([expect.stringContaining("cli/govern/judge and cli/govern/setup import each other")]);
});

test("the core uses no file, process or clock", () => {
  expect(faultsOf({ "core/json/a.ts": 'import { b } from "node:fs";', "core/pack/b.ts": "Date.now();" })).toEqual([
    "cli/core/json/a.ts is pure, but uses node:fs",
    "cli/core/pack/b.ts is pure, but uses Date.now",
  ]);
});
