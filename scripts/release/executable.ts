import { bunBuild } from "./bun-build.ts";
import { HOST } from "./platforms.ts";

/** One list for `npm run build` and for every released platform, so that what is tested is what is shipped. */
const FLAGS = [
  "--compile",
  "--minify",
  "--format=esm",
  "--splitting",
  // Drops the parts of Bun that jpack never calls, and the data of other locales: jpack's output follows no locale.
  "--trim-locales=en",
  // The executable runs in users' project folders, and must never load code or settings from them.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--disallow-code-generation-from-strings=strict",
];

/** Machine code has nothing to warm up, which halves most runs. It takes ten times as long to build as bytecode. */
export type Code = "machine code" | "bytecode";

const CODE_FLAGS: Readonly<Record<Code, readonly string[]>> = {
  "machine code": ["--aot"],
  // Most runs are short. Waiting longer before compiling keeps the JIT for the code that is really hot.
  bytecode: ["--bytecode", "--compile-jit-policy=3"],
};

/** Bun makes machine code only for the platform that it runs on, and ours has passed the tests on this one alone. */
export function fastestCodeFor(platform: string): Code {
  if (platform !== "linux-x64" || HOST !== platform) return "bytecode";
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  return header.glibcVersionRuntime ? "machine code" : "bytecode";
}

/** Returns the files that were compiled in. */
export function buildExecutable(outfile: string, code: Code, targetFlags: readonly string[] = []): Promise<string[]> {
  return bunBuild([...FLAGS, ...CODE_FLAGS[code], ...targetFlags, "cli/main.ts", "--outfile", outfile]);
}
