// `npm start`. No one spelling of the executable's path suits both sh and cmd.exe.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./release/folders.ts";

const args = ["test-packs", ...process.argv.slice(2)];
const { error, status } = spawnSync(join(ROOT, "dist/jpack"), args, { stdio: "inherit" });
if (error) throw error;
process.exitCode = status ?? 1;
