import type { ChildProcess } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { sanitize } from "../../core/diagnostic/text.ts";
import { startProgram } from "../../host/program.ts";
import { describeSystemError, errorCode } from "../../host/system-error.ts";

const GROUPS = process.platform !== "win32";
const POLL_MS = 10;
/** From SIGTERM to SIGKILL. */
const GRACE_MS = 2000;
/** A process that has left the group may hold a pipe open for ever. */
const DRAIN_MS = 250;

export type Exit =
  { readonly started: true; readonly code: number | null } | { readonly started: false; readonly cause: string };

export interface Child {
  readonly streams: Pick<ChildProcess, "stdin" | "stdout" | "stderr">;
  /** Of the child itself. Others in its group may live on until `stop`. */
  readonly exited: Promise<Exit>;
  /** Closes stdin, sends the group SIGTERM after `patienceMs` and then SIGKILL. Resolves once it is reaped. */
  stop(patienceMs: number): Promise<void>;
}

export interface Launch {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  /** A server is spoken to on stdin and shares our stderr. A command has no stdin. */
  readonly role: "server" | "command";
}

const living = new Set<(signal: NodeJS.Signals) => boolean>();
// The last resort after a fault of ours. An orderly end has stopped every child by now.
process.on("exit", () => {
  for (const signal of living) signal("SIGKILL");
});

/** Starts a program without a shell, as the leader of a process group of its own. */
export function launch(program: Launch): Child {
  try {
    return spawn(program);
  } catch {
    // Where the system refuses at once, execa on Bun throws an error of its own that has lost the cause.
    return neverStarted("the system refused; it may not be a program, or its arguments may be too long");
  }
}

function neverStarted(cause: string): Child {
  const streams = { stdin: null, stdout: null, stderr: null };
  return { streams, exited: Promise.resolve({ started: false, cause }), stop: async () => {} };
}

function spawn({ argv: [program = "", ...args], cwd, env, role }: Launch): Child {
  const stdio = role === "server" ? (["pipe", "pipe", "inherit"] as const) : (["ignore", "pipe", "pipe"] as const);
  const options = { cwd, env, stdio, buffer: false, reject: false } as const;
  const subprocess = startProgram(program, args, { ...options, detached: GROUPS, killDescendants: !GROUPS });
  if (!subprocess) return neverStarted("there is no such file");
  const { kill } = subprocess;
  const { pid, nodeChildProcess: streams } = subprocess;
  streams.stdin?.on("error", () => {});
  let running = pid !== undefined;
  const exited = new Promise<Exit>((resolve) => {
    streams.once("exit", (code) => {
      running = false;
      if (pid !== undefined) resolve({ started: true, code });
    });
    void subprocess.then(({ cause }) => {
      if (pid !== undefined) return;
      const why = errorCode(cause) === "E2BIG" ? "its arguments are too long" : describeSystemError(cause);
      resolve({ started: false, cause: sanitize(why) });
    });
  });

  /** Whether anything was there to receive it. */
  function signal(name: NodeJS.Signals | 0): boolean {
    if (pid === undefined) return false;
    if (!GROUPS) return running && (name === 0 || kill(name));
    try {
      return process.kill(-pid, name);
    } catch {
      return false;
    }
  }

  async function endsWithin(milliseconds: number): Promise<boolean> {
    for (const end = performance.now() + milliseconds; signal(0); await sleep(POLL_MS))
      if (performance.now() >= end) return false;
    return true;
  }

  async function stop(patienceMs: number): Promise<void> {
    streams.stdin?.end();
    if (!(await endsWithin(patienceMs)) && signal("SIGTERM") && !(await endsWithin(GRACE_MS))) signal("SIGKILL");
    await exited;
    living.delete(signal);
    const giveUp = setTimeout(() => {
      for (const stream of [streams.stdin, streams.stdout, streams.stderr]) stream?.destroy();
    }, DRAIN_MS);
    await subprocess;
    clearTimeout(giveUp);
  }

  living.add(signal);
  let stopping: Promise<void> | undefined;
  return { streams, exited, stop: (patienceMs) => (stopping ??= stop(patienceMs)) };
}
