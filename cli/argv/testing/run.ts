import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { registry } from "../../commands/registry.ts";
import { ok } from "../../core/diagnostic/result.ts";
import { sourceFromText } from "../../core/json/source.ts";
import { runCommandLine } from "../run.ts";
import { SCRATCH } from "./scratch.ts";

export const REPOSITORY = join(import.meta.dir, "../../..");
export const EXECUTABLE = join(REPOSITORY, "dist/jpack");

/** A new folder that holds `files`. Strings and bytes are written as they are, anything else as JSON. */
export function folderWith(files = {}) {
  const root = mkdtempSync(join(SCRATCH, "project-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    const raw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(root, name), raw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
  return root;
}

/** Runs the command line in this process. `json` is stdout, parsed. */
export async function jpack(cwd, args, { stdin = "", env = {}, isTerminal = false } = {}) {
  const output = { stdout: "", stderr: "" };
  const stream = (name) => ({
    isTerminal,
    write(text) {
      output[name] += Buffer.from(text).toString();
    },
  });
  const readStdin = () => ok(sourceFromText("<stdin>", stdin));
  let unread = Buffer.from(stdin);
  const readSomeStdin = (buffer) => {
    const length = unread.copy(buffer);
    unread = unread.subarray(length);
    return length;
  };
  const terminal = { cwd, env, stdout: stream("stdout"), stderr: stream("stderr"), readStdin, readSomeStdin };
  const exit = await runCommandLine(registry, typeof args === "string" ? args.split(" ") : args, terminal);
  return {
    exit,
    ...output,
    get json() {
      return JSON.parse(output.stdout);
    },
  };
}
