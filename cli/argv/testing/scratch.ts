// bunfig.toml preloads this file, so that the hook runs once, after all test files. `bun test` fires no "exit" event.
import { afterAll } from "bun:test";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const SCRATCH = realpathSync(mkdtempSync(join(tmpdir(), "jpack-test-")));
// Thousands of folders can take longer than a hook's default 5 s on a busy disk.
afterAll(() => rmSync(SCRATCH, { recursive: true, force: true }), 300_000);
