import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { ROOT } from "./folders.ts";
import type { Platform } from "./platforms.ts";

interface Locked {
  readonly version: string;
  readonly integrity: string;
}

function locked(name: string): Locked {
  const { packages }: { packages: Record<string, Partial<Locked>> } = JSON.parse(
    readFileSync(join(ROOT, "package-lock.json"), "utf8"),
  );
  const { version, integrity } = packages[`node_modules/${name}`] ?? {};
  if (!version || !integrity) throw new Error(`package-lock.json pins no version and integrity for ${name}`);
  return { version, integrity };
}

export function checkIntegrity(name: string, bytes: Uint8Array, integrity: string): void {
  const found = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
  if (found !== integrity) throw new Error(`${name} has integrity ${found}, but package-lock.json pins ${integrity}`);
}

/** Takes the platform's Bun from the configured npm registry, or from npm's cache, and returns its path in `folder`. */
export async function fetchRuntime({ runtime, suffix }: Platform, folder: string): Promise<string> {
  const { version, integrity } = locked(runtime);
  // Bytecode is read only by the version of Bun that wrote it.
  if (version !== Bun.version) throw new Error(`this is Bun ${Bun.version}, but package-lock.json pins ${version}`);
  const flags = ["--prefer-offline", "--ignore-scripts", "--loglevel=error", "--pack-destination", folder];
  const { stdout: tarball } = await execa("npm", ["pack", `${runtime}@${version}`, ...flags], { cwd: ROOT });
  checkIntegrity(`${runtime}@${version}`, readFileSync(join(folder, tarball)), integrity);
  const member = `package/bin/bun${suffix}`;
  await execa("tar", ["-xzf", tarball, member], { cwd: folder });
  return join(folder, member);
}
