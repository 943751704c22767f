import { setTimeout as sleep } from "node:timers/promises";
import {
  describeProblem,
  EXIT,
  type Failure,
  ok,
  type Refusal,
  type Result,
  refuse,
} from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { fingerprint } from "../workspace/fingerprint.ts";
import { CONFIG_NAME } from "../workspace/open.ts";
import type { Project } from "../workspace/project.ts";
import { openService, type Service, type ServiceOptions } from "../workspace/service.ts";
import { onDisk, type Workspace } from "../workspace/workspace.ts";
import { internalFault } from "./problem.ts";

/** An edit is loaded once the files have stood still for this long, so that a copy under way is not half read. */
const POLL_MS = 400;

/** The project in force. It is replaced whole, and only by one that is sound. */
export interface Live {
  readonly service: Service;
  readonly loadedAt: string;
  /** Why the files on disk are not the ones in force. */
  readonly failure: { readonly at: string; readonly refusal: Refusal } | undefined;
  readonly reloads: { readonly loaded: number; readonly failed: number };
  stop(): void;
}

function decidingPaths({ packs, graphs, strayFiles }: Project): string[] {
  return [...packs, ...graphs, ...strayFiles].map(({ path }) => path);
}

/**
 * Without its configuration a project would be discovered from its files, or another found in a parent folder. Either
 * would be served with no word, and without the lock and the trail that the operator set up.
 */
function lostProject(inForce: Project, found: Project): Failure | undefined {
  const hasMoved = found.folder.display(CONFIG_NAME) !== inForce.folder.display(CONFIG_NAME);
  if (!hasMoved && (found.config || !inForce.config)) return undefined;
  const name = inForce.config ? inForce.configPath : inForce.folder.display("packs");
  const hint = "put it back, or start the server again to serve what is there now";
  return refuse("PROJECT-CONFIG-READ", EXIT.failed, `${quotePath(name)} no longer defines the project`, { hint });
}

export async function openLive(
  workspace: Workspace<"audit">,
  options: ServiceOptions,
  note: (text: string) => void,
): Promise<Result<Live>> {
  const { config } = workspace;
  const look = (): string => fingerprint(workspace, { config, declared: decidingPaths });

  /** Undefined if a file changed meanwhile: what was read may then mix two versions. */
  async function load(seen: string): Promise<Result<Service> | undefined> {
    const service = await openService({ ...workspace, ...onDisk(workspace, config) }, options);
    return look() === seen ? service : undefined;
  }

  let inForce = look();
  let first = await load(inForce);
  while (first === undefined) {
    await sleep(POLL_MS);
    inForce = look();
    first = await load(inForce);
  }
  if (!first.ok) return first;

  let isStopped = false;
  const live = {
    service: first.value,
    loadedAt: new Date().toISOString(),
    failure: undefined as Live["failure"],
    reloads: { loaded: 0, failed: 0 },
    stop() {
      isStopped = true;
    },
  };

  function adopt(loaded: Result<Service>): void {
    const service = (loaded.ok && lostProject(live.service.project, loaded.value.project)) || loaded;
    const at = new Date().toISOString();
    live.reloads[service.ok ? "loaded" : "failed"]++;
    live.failure = service.ok ? undefined : { at, refusal: service.refusal };
    if (service.ok) {
      live.service = service.value;
      live.loadedAt = at;
    }
    note(service.ok ? "reloaded the project" : `kept the last good project: ${describeProblem(service.refusal)}`);
  }

  async function watch(): Promise<void> {
    for (let previous = inForce; !isStopped; await sleep(POLL_MS, undefined, { ref: false })) {
      const seen = look();
      // A read that failed for a passing reason, such as too many open files, changes no fingerprint.
      const isDue = seen !== inForce || live.failure?.refusal.exit === EXIT.io;
      const service = isDue && seen === previous ? await load(seen).catch(internalFault) : undefined;
      if (service && (service.ok || seen !== inForce)) adopt(service);
      if (service) inForce = seen;
      previous = seen;
    }
  }

  void watch();
  return ok(live);
}
