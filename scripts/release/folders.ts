import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const ROOT = join(import.meta.dir, "../..");

export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  // On macOS the temporary folder lies behind a link, through which no key signs.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "jpack-build-")));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
