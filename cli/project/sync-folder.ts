import { closeSync, fsyncSync, openSync } from "node:fs";

/** A new name is on disk only once its folder is synced. Windows neither needs nor allows that. */
export function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
