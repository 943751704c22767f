// Enforces docs/architecture.md: imports point up the list of folders, no two folders import each other, and the
// core stays pure.
import { readdirSync, readFileSync } from "node:fs";
import { importFaults } from "./imports.ts";

const paths = readdirSync("cli", { recursive: true, encoding: "utf8" })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts") && !path.endsWith(".test.ts") && !/(?:^|\/)(?:testing|e2e)\//.test(path));
const faults = importFaults(new Map(paths.map((path) => [path, readFileSync(`cli/${path}`, "utf8")])));
console.log(faults.length > 0 ? faults.join("\n") : `${paths.length} files import only what they may`);
process.exitCode = faults.length > 0 ? 1 : 0;
