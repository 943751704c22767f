import { expect, setDefaultTimeout, test } from "bun:test";
import { readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { DatabaseSync } from "node:sqlite";
import { execa } from "execa";
import { EXECUTABLE, jpack } from "../argv/testing/run.ts";
import { DECIDE, project, rows, trailLines } from "../mcp/testing/project.ts";
import { asLines, cancel, request, toolCall, transcript } from "../mcp/testing/session.ts";

setDefaultTimeout(120_000);

const decide = (id) => toolCall(id, "experimental_evaluate", DECIDE);

function start(cwd) {
  const child = execa(EXECUTABLE, ["mcp"], { cwd, buffer: false, reject: false, forceKillAfterDelay: false });
  const heard = transcript();
  const reading = new Promise((ended) => createInterface(child.stdout).on("line", heard.hear).on("close", ended));
  return {
    ...heard,
    child,
    send: (...messages) => child.stdin.write(asLines(messages)),
    decided: () => heard.answers().flatMap(({ id, result }) => (result?.structuredContent?.disposition ? id : [])),
    exit: async () => (await Promise.all([child, reading]))[0].exitCode,
  };
}

async function expectTrail(root, records) {
  expect(trailLines(root)).toHaveLength(records);
  expect((await jpack(root, "audit verify")).exit).toBe(0);
}

test.skipIf(process.platform === "win32")("an input that cannot be read is an I/O failure", async () => {
  const { exitCode, stdout, stderr } = await execa("sh", ["-c", '"$0" mcp < .', EXECUTABLE], {
    cwd: project(),
    reject: false,
  });
  expect([exitCode, stdout, stderr]).toEqual([4, "", "jpack mcp: cannot read the input: it is a folder"]);
});

test("cancelling stops a long run, and a waiting decision never starts", async () => {
  const root = project({ "a.matrix.json": rows(200) }, { copies: 2000 });
  const server = start(root);
  server.send(toolCall("long", "experimental_test_packs", {}, { progressToken: 7 }), decide(1), decide(2));
  const { params } = await server.until(({ method }) => method === "notifications/progress");
  expect(params).toMatchObject({ progressToken: 7, total: 2001 });
  server.send(cancel(1), cancel("long"));
  server.child.stdin.end();
  expect(await server.exit()).toBe(0);
  expect(server.answers().map(({ id }) => id)).toEqual([2]);
  await expectTrail(root, 1);
});

test.each(["SIGTERM", "SIGINT"])(
  "%s amid a stream of decisions leaves on record just those answered",
  async (signal) => {
    const root = project();
    const server = start(root);
    server.send(...Array.from({ length: 5000 }, (_, index) => decide(index)));
    await server.until(({ id }) => id === 10);
    server.child.kill(signal);
    expect(await server.exit()).toBe(0);
    expect(server.decided().length).toBeLessThan(5000);
    await expectTrail(root, server.decided().length);
  },
);

function holdsOpen(pid, path) {
  return readdirSync(`/proc/${pid}/fd`).some((descriptor) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${descriptor}`) === path;
    } catch {
      return false;
    }
  });
}

test.skipIf(process.platform !== "linux")(
  "a decision that waits for the trail outlasts a cancel and SIGTERM",
  async () => {
    const root = project({ facts: DECIDE.facts });
    await execa(EXECUTABLE, ["evaluate", "--pack-id", "a", "--facts", "facts"], { cwd: root });
    const lockPath = join(root, "audit/evaluations.jsonl.lock");
    const lock = new DatabaseSync(lockPath);
    lock.exec("PRAGMA journal_mode=MEMORY; BEGIN EXCLUSIVE");
    const server = start(root);
    server.send(request(0, "ping"), decide(1), decide(2));
    await server.until(({ id }) => id === 0);
    while (!holdsOpen(server.child.pid, lockPath)) await Bun.sleep(5);
    server.send(cancel(1));
    server.child.kill("SIGTERM");
    await Bun.sleep(100);
    lock.close();
    expect(await server.exit()).toBe(0);
    expect(server.answers().slice(1)).toMatchObject([
      { id: 1, result: { isError: false } },
      { error: { code: -32000 } },
    ]);
    await expectTrail(root, 2);
  },
);

test("an idle server exits 0 on SIGTERM while its input is still open", async () => {
  const server = start(project());
  server.send(request(1, "ping"));
  await server.until(({ id }) => id === 1);
  server.child.kill("SIGTERM");
  expect(await server.exit()).toBe(0);
});
