// Builds release/: one archive for each platform, the npm tarball and checksums.txt. See docs/releasing.md.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import manifest from "../package.json" with { type: "json" };
import { type Entry, tarGz, zip } from "./release/archive.ts";
import { buildExecutable, fastestCodeFor } from "./release/executable.ts";
import { inScratchFolder, ROOT } from "./release/folders.ts";
import { bunNotice, NOTICES_FILE, packageNotices } from "./release/notices.ts";
import { HOST, PLATFORMS, type Platform } from "./release/platforms.ts";
import { fetchRuntime } from "./release/runtime.ts";
import { packTarball, TARBALL } from "./release/tarball.ts";
import { tryArchive, tryTarball } from "./release/trial.ts";

const OUTPUT = join(ROOT, "release");

const archiveName = ({ name, archive }: Platform): string => `jpack-${manifest.version}-${name}.${archive}`;
const megabytes = ({ length }: Uint8Array): string => `${(length / 1e6).toFixed(1)} MB`;

async function buildArchive(platform: Platform, scratch: string): Promise<Uint8Array> {
  const runtime = await fetchRuntime(platform, scratch);
  const name = `jpack${platform.suffix}`;
  const target = [`--target=bun-${platform.name}`, `--compile-executable-path=${runtime}`];
  const inputs = await buildExecutable(join(scratch, name), fastestCodeFor(platform.name), target);
  const executable = readFileSync(join(scratch, name));
  const entry = (path: string, bytes: Uint8Array, mode = 0o644): Entry => ({ path, bytes, mode });
  const archive = (platform.archive === "zip" ? zip : tarGz)([
    entry(name, executable, 0o755),
    ...["LICENSE", "CONFORMANCE.md"].map((file) => entry(file, readFileSync(join(ROOT, file)))),
    entry(NOTICES_FILE, Buffer.from(`${packageNotices(inputs)}\n${bunNotice()}`)),
  ]);
  console.log(`built ${archiveName(platform)}: ${megabytes(archive)}, executable ${megabytes(executable)}`);
  return archive;
}

function reportTrial(file: string, rows: number): void {
  console.log(`ran ${file}: ${rows} rows passed, on the command line and over MCP`);
}

function writeChecksums(folder: string): void {
  const line = (name: string): string => {
    const digest = createHash("sha256").update(readFileSync(join(folder, name)));
    return `${digest.digest("hex")}  ${name}\n`;
  };
  writeFileSync(join(folder, "checksums.txt"), readdirSync(folder).sort().map(line).join(""));
}

async function release(): Promise<void> {
  const { values } = parseArgs({ options: { "host-only": { type: "boolean" }, project: { type: "string" } } });
  const project = values.project && resolve(process.env.INIT_CWD ?? ".", values.project);
  const host = PLATFORMS.find(({ name }) => name === HOST);
  if (!host) throw new Error(`no archive runs on ${HOST}, so a release made here could not be tried`);
  const others = values["host-only"] ? [] : PLATFORMS.filter((platform) => platform !== host);

  // release/ exists only after a run that succeeded, so a stale or partial one cannot be published.
  rmSync(OUTPUT, { recursive: true, force: true });
  await inScratchFolder(async (staged) => {
    const stage = async (platform: Platform): Promise<string> => {
      const path = join(staged, archiveName(platform));
      writeFileSync(path, await inScratchFolder((scratch) => buildArchive(platform, scratch)));
      return path;
    };
    reportTrial(archiveName(host), await tryArchive(await stage(host), host, project));
    writeFileSync(join(staged, TARBALL), await packTarball());
    reportTrial(TARBALL, await tryTarball(join(staged, TARBALL), project));
    for (const platform of others) await stage(platform);
    writeChecksums(staged);
    cpSync(staged, OUTPUT, { recursive: true });
  });
  const unrun = others.length > 0 ? ` Built and not run: ${others.map(({ name }) => name).join(", ")}.` : "";
  console.log(`release/ is ready.${unrun}`);
}

try {
  await release();
} catch (error) {
  console.error(`error: no release was made: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
