import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { inScratchFolder, ROOT } from "./folders.ts";

const IMPORT = /(\bfrom |\bimport\()"([^"]+)"/g;

/** Writes the entries' declarations and only those that they reach, which may name no package: none is installed with us. */
export function writeDeclarations(folder: string): Promise<void> {
  return inScratchFolder(async (emitted) => {
    await execa("tsc", ["--project", "tsconfig.library.json", "--outDir", emitted], { cwd: ROOT, preferLocal: true });
    const reached = new Set(["index.d.ts", "node.d.ts"]);
    for (const path of reached) {
      const text = readFileSync(join(emitted, path), "utf8").replace(IMPORT, (_, keyword: string, name: string) => {
        if (!name.startsWith(".")) throw new Error(`the library's declaration ${path} imports the package ${name}`);
        reached.add(join(dirname(path), name.replace(/\.ts$/, ".d.ts")));
        return `${keyword}"${name.replace(/\.ts$/, ".js")}"`;
      });
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
  });
}
