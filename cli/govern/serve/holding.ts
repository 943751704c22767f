import { setTimeout as sleep } from "node:timers/promises";
import { quote } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { Folder } from "../../host/files.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { LIMITS } from "../limits.ts";
import { fillAll, fillerFor, inheritedFrom } from "../setup/environment.ts";
import { commandFor } from "../setup/open.ts";
import type { Setup } from "../setup/setup.ts";
import { type Hold, isPending, shownHold } from "../state/hold-file.ts";
import { type Child, launch } from "../tools/child.ts";

const POLL_MS = 100;
/** How long a notice may still take once the governor is closing. */
const CLOSING_MS = 2000;

/** Whether the hold stopped waiting before `deadline`, a time of `performance.now()`. Another process ends it. */
export async function ruledOnWithin(
  folder: Folder,
  hold: Hold,
  deadline: number,
  signal: AbortSignal,
): Promise<boolean> {
  while (performance.now() < deadline) {
    await sleep(Math.min(POLL_MS, Math.max(0, deadline - performance.now())));
    if (signal.aborted) return false;
    if (!isPending(folder, hold)) return true;
  }
  return false;
}

/** Runs `onHold` for each new hold. No call waits for it, and its failure changes no verdict. */
export class HoldNotices {
  private readonly setup: Setup;
  private readonly env: Surroundings["env"];
  private readonly warn: (message: string) => void;
  private readonly running = new Set<Child>();

  constructor(setup: Setup, env: Surroundings["env"], warn: (message: string) => void) {
    this.setup = setup;
    this.env = env;
    this.warn = warn;
  }

  send(hold: Hold): void {
    void this.run(hold).then((problem) => {
      if (problem !== undefined) this.warn(`\`onHold\` failed for the hold ${hold.id}: ${problem}`);
    });
  }

  async close(): Promise<void> {
    await Promise.all(
      Array.from(this.running, async (child) => {
        await Promise.race([child.exited, sleep(CLOSING_MS, undefined, { ref: false })]);
        await child.stop(0);
      }),
    );
  }

  private async run(hold: Hold): Promise<string | undefined> {
    const { project, config } = this.setup;
    if (!config.onHold) return undefined;
    const { argv, env: variables } = config.onHold;
    const filler = fillerFor(variables?.values() ?? [], this.env);
    if (!filler.ok) return filler.refusal.message;
    const env = { ...inheritedFrom(this.env), ...fillAll(variables, filler.value) };
    // It starts beside the policy and not in `root`, where the agent could replace a script that it names.
    const child = launch({ argv, cwd: project.folder.root, env, role: "server" });
    this.running.add(child);
    child.streams.stdout?.resume();
    child.streams.stdin?.end(
      `${stringify({ ...shownHold(hold), approve: commandFor(project, "approve", hold.id) })}\n`,
    );
    const timer = setTimeout(() => void child.stop(0), LIMITS.onHoldMs);
    const exit = await child.exited;
    clearTimeout(timer);
    await child.stop(0);
    this.running.delete(child);
    if (!exit.started) return `cannot start ${quote(argv[0])}: ${exit.cause}`;
    if (exit.code === null) return "it was stopped";
    return exit.code === 0 ? undefined : `it exited with ${exit.code}`;
  }
}
