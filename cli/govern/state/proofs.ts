import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Result } from "../../core/diagnostic/result.ts";
import { sha256Hex } from "../../host/digest.ts";
import { errorCode } from "../../host/system-error.ts";
import { makeFolder } from "../../host/write-file.ts";
import { LIMITS } from "../limits.ts";
import { onFile, type State, writingState } from "./folder.ts";

/** A proof dated a whole window ahead stays acceptable for two. */
const KEPT_MS = 3 * LIMITS.proofMs;

function sweep(folder: string): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && Date.now() - stats.mtimeMs > KEPT_MS) rmSync(path, { force: true });
  }
}

/** Answers true once for each proof. It remembers on disk, so neither a restart nor a second governor forgets. */
export function proofSpender(state: State): (key: string) => Result<boolean> {
  let swept = 0;
  return (key) =>
    writingState(state, "proofs", (folder) =>
      onFile(folder, () => {
        if (Date.now() - swept > LIMITS.proofMs || !statSync(folder.path, { throwIfNoEntry: false })) {
          makeFolder(folder.path);
          sweep(folder.path);
          swept = Date.now();
        }
        try {
          writeFileSync(join(folder.path, sha256Hex(Buffer.from(key))), "", { flag: "wx", mode: 0o600 });
          return true;
        } catch (thrown) {
          if (errorCode(thrown) === "EEXIST") return false;
          throw thrown;
        }
      }),
    );
}
