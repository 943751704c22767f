import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { inScratchFolder, ROOT } from "./folders.ts";

interface Metafile {
  readonly outputs: Record<string, { readonly inputs: Record<string, { readonly bytesInOutput: number }> }>;
}

/** Runs `bun build`, and returns the files of which some code went into the result. */
export function bunBuild(args: readonly string[]): Promise<string[]> {
  return inScratchFolder(async (folder) => {
    const metafile = join(folder, "meta.json");
    const options = { cwd: ROOT, stderr: "inherit", reject: false } as const;
    const { failed, signal } = await execa(process.execPath, ["build", ...args, `--metafile=${metafile}`], options);
    if (failed) throw new Error(`bun build ${signal ? `was ended by ${signal}` : "failed, for the reason above"}`);
    const { outputs }: Metafile = JSON.parse(readFileSync(metafile, "utf8"));
    const inputs = Object.values(outputs).flatMap((output) => Object.entries(output.inputs));
    return inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => join(ROOT, path));
  });
}
