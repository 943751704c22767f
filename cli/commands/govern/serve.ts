import { presentRefusal, printNotes } from "../../argv/present.ts";
import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { type Context, defineCommand, type Invocation } from "../../door/command.ts";
import { flag, type InputOf, integer } from "../../door/field.ts";
import { runtimeFault } from "../../govern/process.ts";
import type { Governor } from "../../govern/serve/governor.ts";
import type { Door } from "../../govern/serve/stdio.ts";
import { readReviewedSetup } from "../../govern/setup/setup.ts";
import { stateOf } from "../../govern/state/log.ts";
import { expectLongRun } from "../../host/long-running.ts";
import { catchingSignals } from "../../host/signals.ts";
import { configField } from "../fields.ts";

const input = {
  http: flag({ argv: "--http", help: "Serve Streamable HTTP on loopback, to callers with a token, instead of stdio" }),
  port: integer(
    { argv: "--port <port>", help: "The port for --http (default: that of a loopback resource, else 8765)" },
    0,
    65_535,
  ),
  config: configField,
};
type Input = InputOf<typeof input>;

async function openDoor(governor: Governor, { http, port }: Input, invocation: Invocation): Promise<Result<Door>> {
  if (!http) return ok((await import("../../govern/serve/stdio.ts")).stdioDoor(governor));
  const { config } = governor.setup;
  if (!config.http) {
    const hint = "give its `resource`, `issuer` and `jwksFile`";
    return refuse("GOVERN-CONFIG", EXIT.failed, `--http needs an \`http\` member in ${quotePath(config.source.name)}`, {
      hint,
    });
  }
  const door = await (await import("../../govern/http/door.ts")).httpDoor(governor, config.http, port);
  if (door.ok) printNotes(invocation, [`listening on ${door.value.address}`]);
  return door;
}

async function serve(given: Input, context: Context<"govern-state">, invocation: Invocation): Promise<Result<void>> {
  const { terminal } = invocation;
  if (given.port !== undefined && !given.http)
    return refuse("INVOCATION-ARGUMENTS", EXIT.malformed, "--port needs --http");
  const setup = runtimeFault() ?? (await readReviewedSetup(context, given.config));
  if (!setup.ok) return setup;
  const warn = (message: string): void => {
    try {
      printNotes(invocation, [message]);
    } catch {
      // A closed stderr is no reason to stop governing.
    }
  };
  const state = stateOf(setup.value.project, context, warn);
  const governor = new (await import("../../govern/serve/governor.ts")).Governor(
    setup.value,
    state,
    terminal.env,
    warn,
  );
  expectLongRun();
  return catchingSignals(async (signalled) => {
    const door = await openDoor(governor, given, invocation);
    if (!door.ok) return door;
    void governor.start();
    await Promise.race([door.value.ended, signalled]);
    await governor.close();
    await door.value.close();
    return ok(undefined);
  });
}

export const command = defineCommand({
  summary: "Serve the tools of jpack.govern.json over MCP, and let the project's packs judge each call.",
  example: "jpack govern",
  input,
  writes: ["govern-state"],
  async execute(given, context, invocation) {
    const served = await serve(given, context, invocation);
    // Any other format than `human` keeps a refusal off stdout, which belongs to the protocol.
    return served.ok ? EXIT.ok : presentRefusal({ ...invocation, format: "mcp" }, served.refusal);
  },
});
