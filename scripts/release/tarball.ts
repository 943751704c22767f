import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import manifest from "../../package.json" with { type: "json" };
import { tarGz } from "./archive.ts";
import { ROOT } from "./folders.ts";

export const TARBALL = `${manifest.name}-${manifest.version}.tgz`;

/** The files that `npm pack` takes, archived here: npm's own archive varies with the umask and with Node's zlib. */
export async function packTarball(): Promise<Uint8Array> {
  // The dry run still runs `prepare`, which builds the package.
  const flags = ["--dry-run", "--json", "--ignore-scripts=false", "--foreground-scripts=false"];
  const { stdout } = await execa("npm", ["pack", ...flags], { cwd: ROOT });
  const packed: { files: { path: string }[] }[] = Object.values(JSON.parse(stdout));
  const paths = packed.flatMap(({ files }) => files.map(({ path }) => path)).sort();
  return tarGz(
    paths.map((path) => ({
      path: `package/${path}`,
      bytes: readFileSync(join(ROOT, path)),
      mode: path === manifest.bin.jpack ? 0o755 : 0o644,
    })),
  );
}
