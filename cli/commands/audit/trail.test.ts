import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { project, TRAIL } from "../testing/records.ts";

test("a torn line stops decisions until it is repaired", async () => {
  const { decide, run, read, write, human } = project();
  await decide();
  write(TRAIL, `${read(TRAIL)}{"recordVersion":"1","tra`);
  expect((await decide()).refusal).toBe("AUDIT-WRITE 4");
  expect(await run("audit verify")).toMatchObject({ exit: 1, findings: [{ name: "incomplete-last-line", line: 2 }] });
  expect(await human("audit verify")).toContain("jpack audit repair");
  expect((await run("audit checkpoint")).exit).toBe(1);
  expect(await run("audit repair")).toMatchObject({
    exit: 0,
    status: "repaired",
    discontinuity: { line: 2, bytes: 25 },
  });
  expect(await run("audit repair")).toMatchObject({ exit: 0, status: "intact" });
  expect((await decide()).exit).toBe(0);
  expect(await run("audit verify")).toMatchObject({
    exit: 0,
    status: "segmented",
    lines: 4,
    snapshotBetweenWrites: true,
  });
  expect(await run("audit replay")).toMatchObject({ exit: 0, summary: { total: 2, same: 2 } });
});

test("what checkpoint prints, verify reads", async () => {
  const { decideGraph, run, read, write, human } = project();
  await decideGraph();
  write("head", await human("audit checkpoint"));
  write("second", await human("audit checkpoint --since 1 --limit 1"));
  expect([JSON.parse(read("head")).sequence, JSON.parse(read("second")).sequence]).toEqual([3, 2]);
  expect(await human("audit checkpoint --since 3")).toBe("");
  const both = "audit verify --expect head --expect second --require-checkpoint-through 3";
  expect(await run(both)).toMatchObject({ exit: 0, coverage: { checkpointed: 3 } });
  write(TRAIL, read(TRAIL).replace(/.*\n$/, ""));
  expect((await run(both)).findings.map(({ name }) => name)).toEqual([
    "checkpoint-beyond-trail",
    "checkpoint-coverage-missing",
  ]);
});

test.each(["partial", '{"torn', '{"a":1}'])(
  "the project's trail is repaired even if all it holds is %s",
  async (torn) => {
    const { decide, run, write } = project();
    await decide();
    write(TRAIL, torn);
    expect((await decide()).refusal).toBe("AUDIT-WRITE 4");
    expect([(await run("audit repair")).status, (await decide()).exit]).toEqual(["repaired", 0]);
    expect((await run(`audit verify --trail ${TRAIL}`)).status).toBe("segmented");
    expect((await run(`audit repair --trail ${TRAIL}`)).status).toBe("intact");
  },
);

test("a file that is no trail is neither repaired nor called valid", async () => {
  const { run, read, root } = project({}, { "facts.json": '{"a":1}', "line.json": '{"a":1}\n' });
  const names = readdirSync(root);
  expect((await run("audit repair --trail facts.json")).refusal).toBe("AUDIT-READ 4");
  expect((await run("audit verify --trail line.json")).refusal).toBe("AUDIT-READ 4");
  expect([read("facts.json"), readdirSync(root)]).toEqual(['{"a":1}', names]);
});

test.each([
  ["audit verify", "INVOCATION-AUDIT-TRAIL 3"],
  ["audit verify --trail gone.jsonl", "AUDIT-READ 4"],
  ["audit verify --trail -", "INVOCATION-STDIN 3"],
  ["audit verify --trail chain.json --config gone.json", "PROJECT-CONFIG-READ 4"],
  ["audit verify --expect=", "INVOCATION-ARGUMENTS 3"],
  ["audit checkpoint --limit 2", "INVOCATION-ARGUMENTS 3"],
  ["audit verify --require-signed-through 1", "INVOCATION-ARGUMENTS 3"],
  ...[
    "audit stamp",
    "audit stamp --tsa https://tsa.example --timeout=5",
    "audit --config ci.json stamp --help",
    "audit verify --tsa-roots r",
    "audit verify --require-stamped-through=1",
    "audit verify --witness-key k",
    "evaluate pack.json --facts facts.json --rfc0016-outcome-values",
    "dialect validate a.json",
    "experimental policy check",
    "registry lock sign",
    "emit",
    "terraform facts --plan plan.json",
  ].map((args) => [args, "CAPABILITY-UNSUPPORTED 2"]),
])("%s is refused with %s", async (args, refusal) => {
  expect((await project({ audit: undefined }).run(args)).refusal).toBe(refusal);
});

test.each(["help", "audit"])("`jpack %s` lists no reserved command", async (args) => {
  const help = await project().human(args);
  expect(help).toContain("audit verify");
  expect(help).not.toMatch(/audit stamp/);
});
