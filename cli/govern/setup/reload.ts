import { describeProblem, ok, type Result } from "../../core/diagnostic/result.ts";
import { readLock } from "../../workspace/lock.ts";
import { absoluteConfig, openGoverned } from "./open.ts";
import { lockFault, type Setup, setupFrom } from "./setup.ts";

function lockDigest({ project }: Setup): string | undefined {
  const lock = readLock(project);
  return lock.ok ? lock.value?.digest : undefined;
}

/** The lock does not cover the governor's own file or its pins, so those stay as they were read at start-up. */
async function reread(live: Setup): Promise<Result<Setup>> {
  const project = openGoverned({ cwd: live.project.folder.root, env: {} }, absoluteConfig(live.project));
  if (!project.ok) return project;
  const setup = await setupFrom({ ...live, project: project.value });
  return setup.ok ? (lockFault(setup.value) ?? ok(setup.value)) : setup;
}

/**
 * With `reload`, gives the setup to judge the next call with. It looks at the lock before each call, so no call that
 * follows `jpack packs lock` meets the old policy. Until an edit is valid and matches the lock, the old one stays.
 */
export function reloader(first: Setup, tell: (message: string) => void): (() => Promise<Setup>) | undefined {
  if (!first.config.reload) return undefined;
  let live = first;
  // Unknown at first, since the lock may have changed while the governor started.
  let liveLock: string | undefined;
  let lastProblem: string | undefined;

  async function refresh(): Promise<Setup> {
    const lock = lockDigest(live);
    if (lock !== undefined && lock === liveLock) return live;
    const setup = await reread(live);
    const problem = setup.ok ? undefined : describeProblem(setup.refusal);
    if (problem !== undefined && problem !== lastProblem) tell(`the policy was not reloaded: ${problem}`);
    lastProblem = problem;
    if (!setup.ok) return live;
    if (liveLock !== undefined) tell("the policy was reloaded");
    live = setup.value;
    liveLock = lock;
    return live;
  }

  // One at a time, so that a slow reading of an older lock cannot replace a newer one.
  let latest = Promise.resolve(first);
  return () => {
    latest = latest.then(refresh, refresh);
    return latest;
  };
}
