import { realpathSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import type { Surroundings } from "../host/terminal.ts";
import { isLoopback } from "../protocol/http/access.ts";
import { listenHttp } from "../protocol/http/server.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { openLive } from "./reload.ts";
import { routesFor } from "./routes.ts";

/** Less than the 30 seconds that Kubernetes and most service managers give before they kill. */
const DRAIN_MS = 20_000;

export interface ServeOptions {
  readonly host: string;
  readonly port: number;
  readonly auditDir: string | undefined;
  readonly supportedExtensions: readonly string[];
  readonly note: (text: string) => void;
}

export interface Serving {
  readonly origin: string;
  /** Takes no more requests, and resolves once those under way are answered. */
  drain(): Promise<void>;
}

/** The working folder as the shell named it. If that is a link to a release, swapping the link is a reload. */
function folderAsNamed({ cwd, env: { PWD } }: Surroundings): string {
  try {
    return PWD && isAbsolute(PWD) && realpathSync.native(PWD) === realpathSync.native(cwd) ? PWD : cwd;
  } catch {
    return cwd;
  }
}

function readToken({ env }: Surroundings, host: string): Result<string | undefined> {
  const token = env.JPACK_TOKEN;
  // An unset variable that was copied into this one must not open the server.
  if (token !== undefined && !/^[\x21-\x7e]+$/.test(token)) {
    const message = "JPACK_TOKEN must be printable ASCII with no spaces, and not empty";
    return refuse("SERVE-TOKEN", EXIT.malformed, message, { hint: "`openssl rand -hex 32` makes one" });
  }
  if (token !== undefined || isLoopback(host)) return ok(token);
  const message = `${quote(host)} is not a loopback address, so serving there needs a token`;
  return refuse("SERVE-TOKEN", EXIT.malformed, message, { hint: "set JPACK_TOKEN" });
}

export async function startServer(workspace: Workspace<"audit">, options: ServeOptions): Promise<Result<Serving>> {
  const { host, port, supportedExtensions, note } = options;
  const token = readToken(workspace, host);
  if (!token.ok) return token;
  const auditDir = options.auditDir && resolve(workspace.cwd, options.auditDir);
  const deciding = { supportedExtensions, service: { auditDir, note } };
  const live = await openLive({ ...workspace, cwd: folderAsNamed(workspace) }, deciding, note);
  if (!live.ok) return live;
  let isStopping = false;
  const routes = routesFor(live.value, { token: token.value, isStopping: () => isStopping, note });
  const listener = await listenHttp(host, port, routes);
  if (typeof listener === "string") {
    live.value.stop();
    return refuse("SERVE-LISTEN", EXIT.io, listener);
  }
  return ok({
    origin: listener.origin,
    drain() {
      isStopping = true;
      live.value.stop();
      return listener.drain(DRAIN_MS);
    },
  });
}
