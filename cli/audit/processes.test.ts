import { expect, test } from "bun:test";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { unwrap } from "../core/diagnostic/testing/unwrap.ts";
import { repair } from "./append.ts";
import { Appender } from "./appender.ts";
import { scratchTrails } from "./testing/scratch.ts";

const scratch = scratchTrails();
const WRITER = join(import.meta.dir, "testing/writer.ts");
const RUNTIMES = {
  bun: [process.execPath, WRITER],
  deno: [join(import.meta.dir, "../../node_modules/.bin/deno"), "run", "-A", "--no-lock", WRITER],
};
const PATIENCE = 120_000;

function start([program, ...args], ...more) {
  return execa(program, [...args, ...more], { reject: false });
}

test(
  "writers on Bun and Deno take turns, and each run's lines stay together",
  async () => {
    const trail = scratch();
    const runtimes = [RUNTIMES.deno, RUNTIMES.deno, RUNTIMES.bun, RUNTIMES.bun];
    const writers = await Promise.all(
      runtimes.map((runtime, index) => start(runtime, trail.path, "40", "0", index % 2 ? "grouped" : "")),
    );
    expect(writers.map(({ stderr }) => stderr)).toEqual(["", "", "", ""]);
    const answered = writers.flatMap(({ stdout }) => stdout.split("\n"));
    const notes = trail.lines().map((line) => JSON.parse(line).note);
    const firsts = notes.filter((_, index) => index % 2 === 0);
    expect(firsts.toSorted()).toEqual(answered.toSorted());
    expect(notes).toEqual(firsts.flatMap((note) => [note, note]));
    expect(trail.verify()).toMatchObject({ status: "valid", lines: 320 });
  },
  PATIENCE,
);

test.each([
  ["deno", "bun"],
  ["bun", "deno"],
])(
  "a lock held on %s keeps %s waiting until its holder is killed",
  async (first, second) => {
    const trail = scratch("");
    const holder = start(RUNTIMES[first], trail.path, "hold");
    await once(holder.stdout, "data");
    const waiter = start(RUNTIMES[second], trail.path, "1");
    await Bun.sleep(700);
    const meanwhile = trail.text();
    holder.kill("SIGKILL");
    expect([meanwhile, (await waiter).exitCode, trail.lines().length]).toEqual(["", 0, 2]);
  },
  PATIENCE,
);

test(
  "kill -9 during an append loses nothing that was reported",
  async () => {
    const trail = scratch();
    unwrap(trail.add("start"));
    const answered = [];
    for (const appends of [0, 1, 0]) {
      const threshold = statSync(trail.path).size + appends * 8_001_000;
      const writer = start(RUNTIMES.bun, trail.path, "3", "4000000");
      const deadline = Date.now() + PATIENCE / 4;
      while (statSync(trail.path).size <= threshold && Date.now() < deadline);
      writer.kill("SIGKILL");
      answered.push(...(await writer).stdout.split("\n").filter(Boolean));
      if (!trail.text().endsWith("\n")) expect(trail.add("glued").ok).toBe(false);
      unwrap(repair(trail));
    }
    unwrap(trail.add("end"));
    expect(trail.verify().findings).toEqual([]);
    expect(answered).not.toBeEmpty();
    for (const note of answered) expect(trail.text().includes(`"note":"${note}","part":"second"`)).toBe(true);
  },
  PATIENCE,
);

test(
  "an appender waits for another process's lock without holding up the event loop",
  async () => {
    const trail = scratch("");
    const holder = start(RUNTIMES.bun, trail.path, "hold");
    await once(holder.stdout, "data");
    const stored = new Appender((use) => use(trail), { repairer: {} }).append(['{"note":"a"}']);
    const meanwhile = await Promise.race([stored, Bun.sleep(100).then(() => "waiting")]);
    holder.kill("SIGKILL");
    expect([meanwhile, unwrap(await stored).last.sequence]).toEqual(["waiting", 1]);
  },
  PATIENCE,
);

test.each([
  ["bun", ""],
  ["deno", ""],
  ["bun", "grouped"],
  ["deno", "grouped"],
])(
  "a write that does not fit is refused and taken back (%s %s)",
  async (runtime, grouped) => {
    const trail = scratch();
    const limited = ["sh", "-c", `trap "" XFSZ; ulimit -f 20000; exec "$@"`, "sh", ...RUNTIMES[runtime]];
    const { exitCode, stdout, stderr } = await start(limited, trail.path, "100", "1500000", grouped);
    expect([exitCode, stderr]).toEqual([4, expect.stringMatching(/limit on .*size|file too large/)]);
    expect(trail.verify()).toMatchObject({ status: "valid", lines: 2 * stdout.split("\n").length });
  },
  PATIENCE,
);
