import { setTimeout as sleep } from "node:timers/promises";
import type { Invocation } from "../door/command.ts";
import { fingerprint } from "../workspace/fingerprint.ts";
import { declaredPaths, type Project } from "../workspace/project.ts";
import { viewOf } from "./present.ts";

const POLL_MS = 150;
const CLEAR_SCREEN = "\u001b[2J\u001b[H";

type Input = Readonly<Record<string, unknown>>;

/** Files that the command line itself names, such as a graph and its rows. */
function namedFiles(input: Input): string[] {
  return Object.values(input).flatMap((value) => {
    if (typeof value === "string") return value;
    return typeof value === "object" && value !== null && "path" in value ? String(value.path) : [];
  });
}

function everyPath(project: Project): string[] {
  return [...declaredPaths(project), ...project.strayFiles.map(({ path }) => path)];
}

/** Runs now, and again after each change has settled, until the process is stopped. */
export async function watch(run: () => Promise<unknown>, invocation: Invocation, input: Input): Promise<never> {
  const { stdout, stderr } = invocation.terminal;
  const config = typeof input.config === "string" ? input.config : undefined;
  const look = (): string =>
    fingerprint(invocation.terminal, { config, declared: everyPath, others: namedFiles(input) });
  let ran: string | undefined;
  for (let previous = look(); ; await sleep(POLL_MS)) {
    const current = look();
    if (current === previous && current !== ran) {
      if (ran !== undefined && invocation.format === "human" && stdout.isTerminal) stdout.write(CLEAR_SCREEN);
      ran = current;
      await run();
      stderr.write(`\n${viewOf(invocation, stderr).faint("Watching for changes. Press Ctrl-C to stop.")}\n`);
    }
    previous = current;
  }
}
