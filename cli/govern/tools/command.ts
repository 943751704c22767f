import type { Readable } from "node:stream";
import { ok, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { deny } from "../denial.ts";
import { LIMITS } from "../limits.ts";
import { fillAll, fillerFor, inheritedFrom } from "../setup/environment.ts";
import type { CommandEntry } from "../setup/shape.ts";
import { type Launch, launch } from "./child.ts";
import { type Dispatch, interrupted, type Reply, type Send } from "./dispatch.ts";

/** The two streams share the limit. What passes it is read and dropped, so the command is never held up. */
function collector(): { collect: (stream: Readable | null) => () => string; truncated: () => boolean } {
  let room: number = LIMITS.outputBytes;
  return {
    truncated: () => room < 0,
    collect(stream) {
      const chunks: Buffer[] = [];
      stream?.on("data", (chunk: Buffer) => {
        if (room > 0) chunks.push(chunk.subarray(0, room));
        room -= chunk.length;
      });
      // As a stream, the decoder holds back a character that the limit cut in two.
      return () => new TextDecoder("utf-8", { ignoreBOM: true }).decode(Buffer.concat(chunks), { stream: room < 0 });
    },
  };
}

async function run(command: Launch, okExit: readonly number[], dispatch: Dispatch): Promise<Result<Reply>> {
  const child = launch(command);
  const { collect, truncated } = collector();
  const stdout = collect(child.streams.stdout);
  const stderr = collect(child.streams.stderr);
  let stopped = false;
  const stop = (): void => {
    stopped = true;
    void child.stop(0);
  };
  const timer = setTimeout(stop, dispatch.timeoutMs);
  dispatch.signal.addEventListener("abort", stop);
  const exit = await child.exited;
  clearTimeout(timer);
  dispatch.signal.removeEventListener("abort", stop);
  // Whatever the command left running in its group ends with it.
  await child.stop(0);
  if (!exit.started) return deny("START", `cannot start ${quote(command.argv[0] ?? "")}: ${exit.cause}`);
  if (stopped) return interrupted(dispatch);
  const output = { exitCode: exit.code, stdout: stdout(), stderr: stderr(), truncated: truncated() };
  const isError = exit.code === null || !okExit.includes(exit.code);
  return ok({ result: { content: [{ type: "text", text: stringify(output) }], structuredContent: output, isError } });
}

export function commandSender({ cwd, env }: Surroundings, entry: CommandEntry, argv: readonly string[]): Result<Send> {
  const filler = fillerFor(entry.env?.values() ?? [], env);
  if (!filler.ok) return filler;
  const own = { ...inheritedFrom(env), ...fillAll(entry.env, filler.value) };
  return ok((dispatch) => run({ argv, cwd, env: own, role: "command" }, entry.okExit, dispatch));
}
