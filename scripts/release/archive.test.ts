import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { unzipSync } from "fflate";
import { folderWith } from "../../cli/argv/testing/run.ts";
import { tarGz, zip } from "./archive.ts";

setDefaultTimeout(60_000);

const entries = [0, 1, 511, 512, 513].map((length) => ({
  path: `top/${length}`,
  bytes: Uint8Array.from({ length }, (_, index) => index),
  mode: length === 1 ? 0o755 : 0o644,
}));

test("tar reads back every byte and mode, on each side of a block's end", async () => {
  const cwd = folderWith();
  writeFileSync(join(cwd, "a.tar.gz"), tarGz(entries));
  const { stderr } = await execa("tar", ["-xpzf", "a.tar.gz"], { cwd });
  expect(stderr).toBe("");
  for (const { path, bytes, mode } of entries) {
    expect(new Uint8Array(readFileSync(join(cwd, path)))).toEqual(bytes);
    expect(statSync(join(cwd, path)).mode & 0o777).toBe(mode);
  }
});

test("a name that tar would cut short is refused", () => {
  expect(() => tarGz([{ ...entries[0], path: "x".repeat(101) }])).toThrow("too long");
});

test("a zip file holds every entry", () => {
  expect(unzipSync(zip(entries))).toEqual(Object.fromEntries(entries.map(({ path, bytes }) => [path, bytes])));
});

test("neither the clock nor the time zone changes an archive", async () => {
  const script = `
    import { tarGz, zip } from "./archive.ts";
    Date.now = () => Number(process.env.NOW);
    const entries = [{ path: "a", bytes: Buffer.from("text"), mode: 0o644 }];
    console.log(tarGz(entries).join(), zip(entries).join());`;
  const made = async (env) => (await execa(process.execPath, ["-e", script], { cwd: import.meta.dir, env })).stdout;
  expect(await made({ TZ: "Pacific/Kiritimati", NOW: "1e12" })).toBe(await made({ TZ: "America/Adak", NOW: "2e12" }));
});
