import { expect, test } from "bun:test";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "./argv/testing/run.ts";
import { unwrap } from "./core/diagnostic/testing/unwrap.ts";
import { contrary, echoProject, recordsIn, YES } from "./e2e/testing/server.ts";
import { openProject } from "./node.ts";

const AUDITED = { audit: { dir: "audit" } };

test("a project decides packs and graphs, and records each before it answers", async () => {
  const root = echoProject(AUDITED);
  const project = unwrap(await openProject(root));
  const pack = unwrap(await project.decide("echo", YES.facts, { ref: "order-7" }));
  expect(recordsIn(join(root, "audit"))).toMatchObject([{ ref: "order-7", ...pack.record, pack: pack.pack }]);
  const graph = unwrap(await project.decide("chain", YES.facts));
  expect([pack.disposition.outcomeId, graph.disposition.outcomeId, graph.record.sequence]).toEqual(["yes", "yes", 4]);
  expect(unwrap(await project.decide("echo", {}, { rehearsal: true })).record).toBeUndefined();
  expect((await jpack(root, "audit verify")).exit).toBe(0);
});

test("`onRecord` takes the place of the file, and there is no decision if it throws", async () => {
  const root = echoProject(AUDITED);
  const kept = [];
  async function onRecord(record) {
    await Bun.sleep(5);
    if (record.ref === "lost") throw new Error("the queue is down");
    kept.push(record);
  }
  const project = unwrap(await openProject(join(root, "jpack.json"), { onRecord }));
  unwrap(await project.decide("echo", YES.facts, { ref: "kept" }));
  expect(kept).toMatchObject([{ ref: "kept", inputs: YES }]);
  expect((await project.decide("echo", YES.facts, { ref: "lost" })).refusal.message).toContain("the queue is down");
  expect(existsSync(join(root, "audit"))).toBe(false);
});

test("a project that departs from its lock does not open", async () => {
  const root = echoProject();
  await jpack(root, "packs lock");
  writeFileSync(join(root, "packs/echo.pack.json"), JSON.stringify(contrary));
  expect((await openProject(root)).refusal.code).toBe("JPS-LOCK-VERIFY");
});

test("wrong arguments are refused, and never thrown or passed over", async () => {
  const project = unwrap(await openProject(echoProject()));
  const results = await Promise.all([
    openProject(folderWith()),
    openProject(undefined),
    openProject(echoProject(), { auditDir: "" }),
    project.decide("ehco", {}),
    project.decide("echo", { when: new Date() }),
    project.decide("echo", "{}"),
    project.decide("echo", {}, { rehersal: true }),
    project.decide("echo", {}, null),
    project.decide("chain", {}, { kind: "Pack" }),
  ]);
  expect(results.filter(({ ok }) => ok)).toEqual([]);
});

test("every answer says that its record is unsigned, and a graph's warning names its node", async () => {
  const root = echoProject({ audit: { dir: "audit", signingKey: join(folderWith(), "gone") } });
  const project = unwrap(await openProject(root));
  for (const id of ["echo", "chain"]) {
    expect(unwrap(await project.decide(id, YES.facts)).diagnostics).toMatchObject([{ code: "JPS-AUDIT-UNSIGNED" }]);
  }
  const { warnings } = unwrap(await project.decide("chain", { in: { answer: 7 } }));
  expect(warnings).toMatchObject([{ node: "first", path: "/in/answer" }]);
});
