import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Invocation } from "../door/command.ts";
import { CONFIG_NAME, chosenConfig, findProject } from "../workspace/open.ts";
import { declaredPaths } from "../workspace/project.ts";
import { viewOf } from "./present.ts";

const POLL_MS = 150;
const CLEAR_SCREEN = "\u001b[2J\u001b[H";

type Input = Readonly<Record<string, unknown>>;

function stamp(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${path} ${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return `${path} missing`;
  }
}

/** Files that the command line itself names, such as a graph and its rows. */
function namedFiles(input: Input): string[] {
  return Object.values(input).flatMap((value) => {
    if (typeof value === "string") return value;
    return typeof value === "object" && value !== null && "path" in value ? String(value.path) : [];
  });
}

/** Changes whenever a file that the run reads does. Polling sees editors that save by renaming, on any file system. */
function fingerprint({ terminal }: Invocation, input: Input): string {
  const config = typeof input.config === "string" ? input.config : undefined;
  const configPath = chosenConfig(terminal, config) ?? CONFIG_NAME;
  const named = [configPath, configPath.replace(/\.json$/, ".lock.json"), ...namedFiles(input)].map((path) =>
    resolve(terminal.cwd, path),
  );
  const project = findProject(terminal, config);
  if (!project.ok || !project.value) return JSON.stringify([named.map(stamp), project]);
  const { folder, strayFiles } = project.value;
  const declared = [CONFIG_NAME, ...declaredPaths(project.value), ...strayFiles.map(({ path }) => path)];
  return [...named, ...declared.map((path) => join(folder.root, path))].map(stamp).join("\n");
}

/** Runs now, and again after each change has settled, until the process is stopped. */
export async function watch(run: () => Promise<unknown>, invocation: Invocation, input: Input): Promise<never> {
  const { stdout, stderr } = invocation.terminal;
  let ran: string | undefined;
  for (let previous = fingerprint(invocation, input); ; await sleep(POLL_MS)) {
    const current = fingerprint(invocation, input);
    if (current === previous && current !== ran) {
      if (ran !== undefined && invocation.format === "human" && stdout.isTerminal) stdout.write(CLEAR_SCREEN);
      ran = current;
      await run();
      stderr.write(`\n${viewOf(invocation, stderr).faint("Watching for changes. Press Ctrl-C to stop.")}\n`);
    }
    previous = current;
  }
}
