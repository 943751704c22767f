import { afterAll } from "bun:test";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unwrap } from "../../core/diagnostic/testing/unwrap.ts";
import { append } from "../append.ts";
import { bytesExtent, readTrail } from "../trail-file.ts";
import { verifyTrail } from "../verify.ts";

/** The first two secret keys of RFC 8032, §7.1. */
export const SEEDS = [
  "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
  "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
];

export const signedBy = (key, required = false) => ({ key: { ok: true, value: key }, required });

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
        append(
          file,
          notes.map((note) => JSON.stringify({ note })),
        ),
      sidecar: join(folder, "signatures.jsonl"),
      verifySigned(keys, { revocations = [], ...options } = {}) {
        const trust = { keys: keys.map(({ publicKey }) => publicKey), revocations };
        return this.verify({ ...options, signatures: { sidecar: bytesExtent(readFileSync(this.sidecar)), trust } });
      },
      verify: (options?) => unwrap(readTrail(file, (extent) => verifyTrail(extent, options))),
    };
  };
}
