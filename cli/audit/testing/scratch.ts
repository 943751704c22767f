import { afterAll } from "bun:test";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unwrap } from "../../core/diagnostic/testing/unwrap.ts";
import { appendRecords } from "../append.ts";
import { readTrail } from "../trail-file.ts";
import { verifyTrail } from "../verify.ts";

export const sha256 = (data) => `sha256:${createHash("sha256").update(data).digest("hex")}`;

/** Call once per test file: the trails that it hands out are removed after that file's tests. */
export function scratchTrails() {
  const root = mkdtempSync(join(tmpdir(), "jpack-trail-"));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return (content?: string) => {
    const folder = mkdtempSync(join(root, "t"));
    const file = { path: join(folder, "log.jsonl"), name: "log.jsonl" };
    if (content !== undefined) writeFileSync(file.path, content);
    const text = () => readFileSync(file.path, "utf8");
    return {
      ...file,
      folder,
      text,
      lines: () => text().split("\n").slice(0, -1),
      rewrite: (lines) => writeFileSync(file.path, lines.map((line) => `${line}\n`).join("")),
      add: (...notes) =>
        appendRecords(
          file,
          notes.map((note) => JSON.stringify({ note })),
        ),
      verify: (options?) => unwrap(readTrail(file, (extent) => verifyTrail(extent, options))),
    };
  };
}
