import { bunBuild } from "./bun-build.ts";

/** One list for `npm run build` and for every released platform, so that what is tested is what is shipped. */
const FLAGS = [
  "--compile",
  "--minify",
  "--bytecode",
  "--format=esm",
  "--splitting",
  // Most runs are short. Waiting longer before compiling keeps the JIT for the code that is really hot.
  "--compile-jit-policy=3",
  // Drops the parts of Bun that jpack never calls, and the data of other locales: jpack's output follows no locale.
  "--trim-locales=en",
  // The executable runs in users' project folders, and must never load code or settings from them.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--disallow-code-generation-from-strings=strict",
];

/** Returns the files that were compiled in. */
export function buildExecutable(outfile: string, targetFlags: readonly string[] = []): Promise<string[]> {
  return bunBuild([...FLAGS, ...targetFlags, "cli/main.ts", "--outfile", outfile]);
}
