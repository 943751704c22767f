import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { syncFolder } from "./sync-folder.ts";
import { errorCode } from "./system-error.ts";

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, 0o700);
  } catch (error) {
    // Another writer was quicker.
    if (errorCode(error) !== "EEXIST") throw error;
  }
  syncFolder(dirname(path));
}
