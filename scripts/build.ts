import { execa } from "execa";

const FLAGS = [
  "--compile",
  "--minify",
  "--bytecode",
  "--format=esm",
  "--splitting",
  // The executable runs in users' project folders, and must never load code or settings from them.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--disallow-code-generation-from-strings=strict",
];

await execa(process.execPath, ["build", ...FLAGS, "cli/main.ts", "--outfile", "dist/jpack"], { stderr: "inherit" });
