import { expect, setDefaultTimeout, test } from "bun:test";
import { appendFileSync, existsSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../argv/testing/run.ts";
import { until } from "../govern/testing/project.ts";
import { contrary, echoProject, head, recordsIn, startServer, YES } from "./testing/server.ts";

setDefaultTimeout(90_000);

const AUDITED = { audit: { dir: "audit" } };
const BODY = JSON.stringify(YES);

/** Decides from several connections until it is stopped or the server goes, and keeps every answer. */
function traffic(server, path = "/v1/packs/echo/decide") {
  const answers = [];
  let isStopped = false;
  let sent = 0;
  async function caller() {
    while (!isStopped && sent < 200_000) {
      const ref = `case-${sent++}`;
      const answer = await server.ask(path, { ...YES, ref }).catch(() => undefined);
      if (!answer) return;
      answers.push({ ref, status: answer.status, ...answer.json });
    }
  }
  const callers = Promise.all(Array.from({ length: 8 }, caller));
  async function stop() {
    isStopped = true;
    await callers;
  }
  return { answers, stop };
}

function expectAllRecorded(answers, folder) {
  const records = new Map(recordsIn(folder).map((record) => [record.sequence, record]));
  const given = answers.filter(({ disposition }) => disposition);
  expect(given.length).toBeGreaterThan(0);
  expect(given.filter(({ ref, record }) => records.get(record.sequence)?.ref !== ref)).toEqual([]);
}

test("after kill -9 every answered decision is in the trail, and a torn line is repaired", async () => {
  const root = echoProject(AUDITED);
  await using server = await startServer(root);
  const { answers, stop } = traffic(server);
  await until(() => answers.length > 300);
  server.child.kill("SIGKILL");
  await Promise.all([server.child, stop()]);
  expectAllRecorded(answers, join(root, "audit"));

  appendFileSync(join(root, "audit/evaluations.jsonl"), '{"recordVersion":"1","tra');
  await using next = await startServer(root);
  expect((await next.decide()).status).toBe(200);
  next.child.kill("SIGTERM");
  expect((await next.child).stderr).toMatch(/note: .*(?:torn|repair)/);
  expect((await jpack(root, "audit verify")).exit).toBe(0);
});

test("when the disk is full the answer is 503, and no answered decision is missing", async () => {
  const root = echoProject(AUDITED);
  await using server = await startServer(root, [], { wrap: "trap '' XFSZ; ulimit -f 200" });
  const { answers, stop } = traffic(server);
  await until(() => answers.filter(({ status }) => status === 503).length > 20);
  await stop();
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200, 503]));
  expectAllRecorded(answers, join(root, "audit"));
  expect((await server.decide({ ...YES, rehearsal: true })).status).toBe(200);
  const batch = await server.ask("/v1/packs/echo/batch", `${BODY}\n`.repeat(50));
  expect(JSON.parse(batch.text.trimEnd().split("\n").at(-1))).toMatchObject({ status: 503, stopped: true });
});

test("a trail that cannot be written is reported to the operator, once", async () => {
  await using server = await startServer(echoProject(), ["--audit-dir", "jpack.json"]);
  expect([(await server.decide()).status, (await server.decide()).status]).toEqual([503, 503]);
  server.child.kill("SIGTERM");
  expect((await server.child).stderr.match(/decisions are refused/g)).toHaveLength(1);
});

test("a swapped link is live at once for all files, and no answer or record is lost to it", async () => {
  const flipped = JSON.stringify(contrary).replaceAll("/in/answer", "/heard");
  const home = folderWith();
  symlinkSync(echoProject(), join(home, "current"));
  symlinkSync(
    echoProject({}, { "packs/echo.pack.json": contrary, "packs/relay.pack.json": flipped }),
    join(home, "next"),
  );
  await using server = await startServer(join(home, "current"), ["--audit-dir", join(home, "trail")]);
  const packs = traffic(server);
  const graphs = traffic(server, "/v1/graphs/chain/decide");
  await until(() => packs.answers.length > 20);
  renameSync(join(home, "next"), join(home, "current"));
  await until(() => packs.answers.at(-1).pack.version === "2.0.0");
  await Promise.all([packs.stop(), graphs.stop()]);
  const seen = new Set(packs.answers.map(({ pack, disposition }) => `${pack.version} ${disposition.outcomeId}`));
  expect(seen).toEqual(new Set(["1.0.0 yes", "2.0.0 no"]));
  // Two swaps of the outcomes cancel out, so a graph that mixed the versions would say no.
  expect(new Set(graphs.answers.map(({ disposition }) => disposition.outcomeId))).toEqual(new Set(["yes"]));
  expectAllRecorded([...packs.answers, ...graphs.answers], join(home, "trail"));
  expect(existsSync(join(home, "current/audit"))).toBe(false);
});

test("a project that is invalid or departs from its lock is not served, and health says why", async () => {
  const root = echoProject();
  await jpack(root, "packs lock");
  await using server = await startServer(root);
  const health = async () => (await server.ask("/healthz")).json;
  const outcome = async () => (await server.decide()).json.disposition.outcomeId;

  writeFileSync(join(root, "packs/echo.pack.json"), JSON.stringify(contrary));
  await until(async () => (await health()).failedReload?.code === "JPS-LOCK-VERIFY");
  expect([(await health()).status, await outcome()]).toEqual(["stale", "yes"]);
  await expect(startServer(root)).rejects.toThrow("has changed since it was locked");

  await jpack(root, "packs lock");
  await until(async () => (await health()).status === "ok");
  expect(await outcome()).toBe("no");

  writeFileSync(join(root, "packs/relay.pack.json"), "{");
  await jpack(root, "packs lock");
  await until(async () => (await health()).failedReload?.code === "JPS-EVALUATION-PACK-NOT-CONFORMANT");
  expect(await outcome()).toBe("no");
});

test("a project that loses its configuration keeps its trail, and health says why", async () => {
  const root = echoProject({ audit: { dir: "audit" } });
  await using server = await startServer(root);
  const health = async () => (await server.ask("/healthz")).json;
  renameSync(join(root, "jpack.json"), join(root, "away"));
  while ((await health()).status === "ok" && (await server.decide()).json.record) await Bun.sleep(100);
  expect((await health()).failedReload.message).toContain("jpack.json");
  expect((await server.decide()).json.record).toBeDefined();

  renameSync(join(root, "away"), join(root, "jpack.json"));
  while ((await health()).status !== "ok") await Bun.sleep(100);
});

test("SIGTERM answers the request under way, and exits 0", async () => {
  await using server = await startServer(echoProject(AUDITED));
  const raw = server.open(head("/v1/packs/echo/decide", BODY.length) + BODY.slice(0, 5));
  await server.decide();
  server.child.kill("SIGTERM");
  await Bun.sleep(200);
  raw.socket.write(BODY.slice(5));
  await raw.closed;
  expect([raw.received, (await server.child).exitCode]).toEqual([expect.stringContaining('"sequence":2'), 0]);
});

test("slow clients are cut off, overload gives 503, and the server is whole afterwards", async () => {
  await using server = await startServer(echoProject());
  const slowHead = server.open("POST /v1/packs/echo/decide HTTP/1.1\r\nHost: 127.0.0.1\r\n");
  const slowBody = server.open(`${head("/v1/packs/echo/decide", BODY.length)}{`);
  expect((await server.decide()).status).toBe(200);

  const almostAll = " ".repeat(10 * 2 ** 20 - 1);
  const hogs = Array.from({ length: 16 }, () =>
    server.open(head("/v1/packs/echo/decide", almostAll.length + 1) + almostAll),
  );
  await until(() => hogs.some(({ received }) => received.includes("JPS-SERVE-BUSY")));
  for (const { socket } of hogs) socket.destroy();

  await Promise.all([slowHead.closed, slowBody.closed]);
  expect(slowBody.received).toStartWith("HTTP/1.1 408");
  expect((await server.decide({ facts: { ...YES.facts, pad: ["x".repeat(900_000)] } })).status).toBe(200);
});

test("a client that sends far ahead of its answers is cut off, and one that pipelines a little is not", async () => {
  await using server = await startServer(echoProject());
  const request = "GET /openapi.json HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n";
  await server.open(request.repeat(20_000)).closed;
  const modest = server.open((head("/v1/packs/echo/decide", BODY.length) + BODY).repeat(200));
  await until(() => modest.received.split("HTTP/1.1 200").length > 200);

  // The requests of the closed connection are not waited for.
  const start = performance.now();
  server.child.kill("SIGTERM");
  expect([(await server.child).exitCode, performance.now() - start < 19_000]).toEqual([0, true]);
});
