import { expect, test } from "bun:test";
import { once } from "node:events";
import { mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { EXECUTABLE, folderWith, REPOSITORY } from "../argv/testing/run.ts";
import { contrary, project, TRAIL } from "../commands/testing/records.ts";

const PATIENCE = 120_000;
const EVALUATE = ["evaluate", "--pack-id", "echo", "--format", "json", "--facts"];
const factsFor = (caller, padding = []) => JSON.stringify({ caller, in: { answer: "yes" }, padding });

function evaluate(cwd, input, wrapper = []) {
  const [program, ...args] = [...wrapper, EXECUTABLE, ...EVALUATE, "-"];
  return execa(program, args, { cwd, input, reject: false });
}

/** The answers of `decide`, called until both a decision and a refusal have been seen often, while two names swap. */
async function whileSwapping(path, other, decide) {
  const swapper = execa(process.execPath, [join(REPOSITORY, "cli/commands/testing/swapper.ts"), path, other], {
    reject: false,
  });
  await once(swapper.stdout, "data");
  const [given, refused] = [[], []];
  for (const end = Date.now() + 40_000; Math.min(given.length, refused.length) < 100 && Date.now() < end; ) {
    const answer = await decide();
    (answer.exit === 0 ? given : refused).push(answer);
  }
  swapper.kill("SIGKILL");
  await swapper;
  expect(Math.min(given.length, refused.length)).toBe(100);
  return { outcomes: [...new Set(given.map(({ disposition }) => disposition.outcomeId))], given, refused };
}

test(
  "24 writers start one trail at once, and each is in it",
  async () => {
    const { root, run, records } = project();
    const callers = Array.from({ length: 24 }, (_, caller) => caller);
    const answers = await Promise.all(callers.map((caller) => evaluate(root, factsFor(caller))));
    expect(answers.map(({ exitCode, stderr }) => `${exitCode}${stderr}`)).toEqual(callers.map(() => "0"));
    expect(
      records()
        .map(({ inputs }) => inputs.facts.caller)
        .sort((a, b) => a - b),
    ).toEqual(callers);
    expect(await run("audit verify")).toMatchObject({ status: "valid", lines: 24 });
  },
  PATIENCE,
);

test(
  "after kill -9 during an append, the trail holds every answer and verifies once repaired",
  async () => {
    const { root, run, read, path, write, decide } = project();
    await decide();
    const answered = [];
    for (const caller of [1, 2, 3]) {
      write("large.json", factsFor(caller, Array(9).fill("x".repeat(1_000_000))));
      const size = statSync(path(TRAIL)).size;
      const writer = execa(EXECUTABLE, [...EVALUATE, "large.json"], { cwd: root, reject: false });
      for (const end = Date.now() + 30_000; statSync(path(TRAIL)).size === size && Date.now() < end; );
      writer.kill("SIGKILL");
      if ((await writer).stdout !== "") answered.push(caller);
      if (!read(TRAIL).endsWith("\n")) expect((await decide()).refusal).toBe("AUDIT-WRITE 4");
      expect((await run("audit repair")).exit).toBe(0);
      expect((await evaluate(root, factsFor(-caller))).exitCode).toBe(0);
      answered.push(-caller);
    }
    expect((await run("audit verify")).findings).toEqual([]);
    for (const caller of answered) expect(read(TRAIL).includes(`{"caller":${caller},`)).toBe(true);
  },
  PATIENCE,
);

test(
  "a write that fails gives no decision and leaves the trail as it was",
  async () => {
    const { root, read, decide } = project();
    await decide();
    const before = read(TRAIL);
    const limited = ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh"];
    const { exitCode, stdout } = await evaluate(root, factsFor(1, ["x".repeat(20_000)]), limited);
    expect([exitCode, JSON.parse(stdout).diagnostics[0].code]).toEqual([4, "JPS-AUDIT-WRITE"]);
    expect([stdout.includes("disposition"), read(TRAIL)]).toEqual([false, before]);
    expect((await decide()).exit).toBe(0);
  },
  PATIENCE,
);

test(
  "a link swapped in for the packs folder never decides",
  async () => {
    const { path, decide } = project({ audit: undefined });
    symlinkSync(folderWith({ "echo.json": contrary }), path("link"));
    expect((await whileSwapping(path("packs"), path("link"), decide)).outcomes).toEqual(["yes"]);
  },
  PATIENCE,
);

test(
  "a pack swapped in beside the lock check never decides",
  async () => {
    const { path, decide, run } = project({ audit: undefined }, { "other.json": contrary });
    await run("packs lock");
    expect((await whileSwapping(path("packs/echo.json"), path("other.json"), decide)).outcomes).toEqual(["yes"]);
  },
  PATIENCE,
);

test(
  "a link swapped in for the audit folder takes no record out of the project",
  async () => {
    const { root, path, read, decide } = project();
    const outside = folderWith();
    mkdirSync(path("audit"));
    symlinkSync(outside, path("link"));
    const { given, refused } = await whileSwapping(path("audit"), path("link"), decide);
    expect(readdirSync(outside)).toEqual([]);
    expect(new Set(refused.map(({ refusal }) => refusal))).toEqual(new Set(["AUDIT-WRITE 4"]));
    const trails = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    const lines = trails.flatMap(({ name }) => read(`${name}/evaluations.jsonl`).match(/\n/g) ?? []);
    expect(lines.length).toBe(given.length);
  },
  PATIENCE,
);
