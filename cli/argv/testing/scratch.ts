// bunfig.toml preloads this file, so that the hook runs once, after all test files. `bun test` fires no "exit" event.
import { afterAll } from "bun:test";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), "jpack-test-")));
afterAll(() => rmSync(SCRATCH, { recursive: true, force: true }));
