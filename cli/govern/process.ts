import { EXIT, type Failure, type Result, refuse } from "../core/diagnostic/result.ts";
import { isNodeBefore, type Versions } from "../host/node-version.ts";
import { catchingSignals } from "../host/signals.ts";
import type { Surroundings } from "../host/terminal.ts";
import type { Setup } from "./setup/setup.ts";
import type { Catalog } from "./tools/catalog.ts";

/** execa needs Node 22, and the lock on the log needs 22.16. Ask before loading either. */
export function runtimeFault(versions: Versions = process.versions): Failure | undefined {
  if (!isNodeBefore(22, 16, versions)) return undefined;
  const message = `the governor needs Node 22.16 or later, and this is Node ${versions.node}`;
  return refuse("GOVERN-RUNTIME", EXIT.unsupported, message, { hint: "or use Bun, Deno or the jpack executable" });
}

/** Checks every server once, and stops them all again. */
export async function withCatalog<T>(
  setup: Setup,
  { env }: Surroundings,
  use: (catalog: Catalog) => Result<T>,
): Promise<Result<T>> {
  const unfit = runtimeFault();
  if (unfit) return unfit;
  const catalog = new (await import("./tools/catalog.ts")).Catalog(setup, env);
  return catchingSignals(async (signalled) => {
    try {
      const checked = await Promise.race([catalog.check().then(() => true), signalled]);
      return checked
        ? use(catalog)
        : refuse("GOVERN-CANCELLED", EXIT.failed, "interrupted before every server had answered");
    } finally {
      await catalog.close();
    }
  });
}
