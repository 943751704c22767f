import { afterAll, expect, test } from "bun:test";
import { chmodSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { digestOf } from "./digest.ts";
import { notedDigest } from "./executable.ts";

const folder = mkdtempSync(join(tmpdir(), "jpack-executable-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("a noted digest serves until the file changes, unless others could have written it", () => {
  const program = join(folder, "program");
  const [first, second, planted] = ["first", "second!", "planted"].map((text) => digestOf(Buffer.from(text)));
  writeFileSync(program, "first");
  expect(notedDigest(program, folder)).toBe(first);
  const note = join(
    folder,
    readdirSync(folder).find((name) => name !== "program"),
  );
  writeFileSync(note, planted);
  expect(notedDigest(program, folder)).toBe(planted);
  chmodSync(note, 0o666);
  expect(notedDigest(program, folder)).toBe(first);
  writeFileSync(program, "second!");
  expect(notedDigest(program, folder)).toBe(second);
});
