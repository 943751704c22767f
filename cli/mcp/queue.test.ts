import { expect, setDefaultTimeout, test } from "bun:test";
import { OutputError } from "../host/terminal.ts";
import { BACKLOG } from "./limits.ts";
import { DECIDE, project, rows, trailLines } from "./testing/project.ts";
import { cancel, exchange, request, session, toolCall } from "./testing/session.ts";

setDefaultTimeout(30_000);

const decide = (id) => toolCall(id, "experimental_evaluate", DECIDE);
const LONG = toolCall("long", "experimental_test_packs", {}, { progressToken: "p" });
const idsOf = (server) => server.answers().map(({ id }) => id);

/** Starts a long call, and does `act` as it reports its first progress. */
function during(root, act, ...waiting) {
  let acted = false;
  const server = session(root, {
    onLine(line) {
      if (acted || !line.includes("notifications/progress")) return;
      acted = true;
      act(server);
    },
  });
  server.send(LONG, ...waiting);
  return server;
}

test("answers come in the order of the requests, and all of them after the input ends", async () => {
  const root = project();
  const server = await exchange(root, decide(1), request(2, "ping"), "{", decide(3), request(4, "nothing"));
  expect([server.exit, idsOf(server)]).toEqual([0, [1, 2, null, 3, 4]]);
  expect(trailLines(root)).toHaveLength(2);
});

test("a call without an id never runs", async () => {
  const root = project();
  expect(idsOf(await exchange(root, decide(undefined), request(1, "ping")))).toEqual([1]);
  expect(trailLines(root)).toEqual([]);
});

test("a cancelled call that is waiting never starts", async () => {
  const root = project({}, { copies: 5 });
  const server = during(root, ({ send }) => send(cancel(1), cancel("2"), cancel(99)), decide(1), decide(2));
  await server.until(({ id }) => id === 2);
  await server.end();
  expect(idsOf(server)).toEqual(["long", 2]);
  expect(trailLines(root)).toHaveLength(1);
});

test("a cancelled run gets no answer, and the next call does", async () => {
  const server = during(project({}, { copies: 5 }), ({ send }) => send(cancel("long")), request(1, "ping"));
  await server.until(({ id }) => id === 1);
  await server.end();
  expect(idsOf(server)).toEqual([1]);
});

test("one long matrix reports progress between its rows", async () => {
  const server = during(project({ "a.matrix.json": rows(12_000) }), () => Bun.sleepSync(110));
  await server.end();
  const [first, second] = server.messages.map(({ params }) => params?.progress);
  expect([first, second > 0 && second < 1]).toEqual([0, true]);
});

test("a decision that is cancelled at any moment is recorded and answered, or neither", async () => {
  const root = project();
  const server = session(root);
  for (let delay = 0; delay < 60; delay++) {
    server.send(decide(delay));
    for (let tick = 0; tick < delay; tick++) await undefined;
    server.send(cancel(delay));
    await server.call("describe_runtime");
  }
  await server.end();
  const answered = idsOf(server).filter(Number.isInteger).length;
  expect(trailLines(root)).toHaveLength(answered);
  expect([answered > 0, answered < 60]).toEqual([true, true]);
});

test("a ping does not wait for a call that has run for long", async () => {
  const server = during(project({}, { copies: 5 }), () => Bun.sleepSync(300), request(1, "ping"));
  await server.end();
  expect(idsOf(server)).toEqual([1, "long"]);
  const progress = server.messages.flatMap(({ params }) => params ?? []);
  expect(progress.slice(0, 2)).toMatchObject([0, 1].map((progress) => ({ progressToken: "p", progress, total: 6 })));
});

test("stopping drains the running call, and refuses those that wait", async () => {
  const root = project({}, { copies: 5 });
  const server = during(root, ({ stop }) => stop(), decide(1));
  expect(await server.done).toBe(0);
  expect(server.answers()).toMatchObject([
    { id: "long", result: { structuredContent: { summary: { passed: 6 } } } },
    { id: 1, error: { code: -32000 } },
  ]);
  expect(trailLines(root)).toEqual([]);
});

test("stopping twice cancels the running call", async () => {
  const server = during(project({}, { copies: 5 }), ({ stop }) => [stop(), stop()]);
  expect([await server.done, idsOf(server)]).toEqual([0, []]);
});

test("once an answer cannot be written, nothing more is decided", async () => {
  const root = project();
  const server = session(root, {
    onLine() {
      throw new OutputError("the pipe is closed");
    },
  });
  server.send(request(1, "ping"), decide(2));
  expect(await server.done).toBe(4);
  expect([server.log, trailLines(root)]).toEqual([[expect.stringContaining("the pipe is closed")], []]);
});

test("reading pauses while the backlog is full, and loses nothing", async () => {
  const server = session("/");
  server.send(...Array(BACKLOG.messages + 1).fill("0"));
  await new Promise((resolve) => server.input.once("pause", resolve).isPaused() && resolve());
  server.send(request(1, "ping"));
  await server.end();
  expect([server.lines.length, idsOf(server).at(-1)]).toEqual([BACKLOG.messages + 2, 1]);
});
