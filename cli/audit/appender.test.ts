import { expect, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import { unwrap } from "../core/diagnostic/testing/unwrap.ts";
import { sourceFromText } from "../core/json/source.ts";
import { Appender } from "./appender.ts";
import { signingKeyOf } from "./keys.ts";
import { savedSources } from "./saved-sources.ts";
import { SEEDS, scratchTrails, sha256, signedBy } from "./testing/scratch.ts";

const scratch = scratchTrails();
const appenderOf = (trail, options = {}) =>
  new Appender((use) => use(trail), { repairer: { surface: "test" }, ...options });
const record = (note) => JSON.stringify({ note });
const diskFull = () => Object.assign(new Error("no space"), { code: "ENOSPC" });

test("callers share one sync, and each learns its own line once that is done", async () => {
  const trail = scratch();
  unwrap(trail.add("before"));
  const { fsync } = fs;
  const events = [];
  using _ = spyOn(fs, "fsync").mockImplementation((fd, done) =>
    fsync(fd, (error) => {
      events.push(`synced ${trail.lines().length}`);
      done(error);
    }),
  );
  const appender = appenderOf(trail);
  await Promise.all(
    [["a"], ["b1", "b2"], ["c"]].map(async (notes) => {
      const { last } = unwrap(await appender.append(notes.map(record)));
      expect(JSON.parse(trail.lines()[last.sequence - 1])).toMatchObject({ ...last, note: notes.at(-1) });
      events.push(last.sequence);
    }),
  );
  expect(events).toEqual(["synced 5", 2, 4, 5]);
});

test("two appenders in one process make one signed chain of many groups", async () => {
  const trail = scratch();
  const key = signingKeyOf(SEEDS[0]);
  const appenders = [0, 1].map(() => appenderOf(trail, { signing: signedBy(key) }));
  const stored = await Promise.all(
    Array.from({ length: 1500 }, (_, note) => appenders[note % 2].append([record(note)])),
  );
  const notes = trail.lines().map((line) => JSON.parse(line).note);
  expect(stored.map((one) => notes[unwrap(one).last.sequence - 1])).toEqual([...stored.keys()]);
  expect(trail.verifySigned([key])).toMatchObject({ status: "valid", coverage: { signed: 1500, unsignedRecords: 0 } });
});

test("a full queue refuses the newcomer, and takes calls again once it has drained", async () => {
  const trail = scratch();
  const appender = appenderOf(trail, { mostQueued: 2 });
  const calls = ["a", "b", "c"].map((note) => appender.append([record(note)]));
  expect((await calls[2]).refusal.code).toBe("JPS-AUDIT-QUEUE-FULL");
  await appender.drain();
  expect([trail.lines().length, appender.queued]).toEqual([2, 0]);
  expect(unwrap(await appender.append(["d", "e", "f"].map(record))).last.sequence).toBe(5);
});

test("a full disk refuses the whole group, and the trail goes on afterwards", async () => {
  const trail = scratch();
  const appender = appenderOf(trail);
  unwrap(await appender.append([record("a")]));
  const failing = spyOn(fs, "fsync").mockImplementation((_, done) => done(diskFull()));
  const refused = await Promise.all(["b", "c"].map((note) => appender.append([record(note)])));
  failing.mockRestore();
  expect(refused.map(({ refusal }) => refusal.code)).toEqual(["JPS-AUDIT-WRITE", "JPS-AUDIT-WRITE"]);
  expect(unwrap(await appender.append([record("d")])).last.sequence).toBe(2);
  expect(trail.verify()).toMatchObject({ status: "valid", lines: 2 });
});

test.each([true, false])("a torn last line is repaired, with a note (chain %p)", async (chain) => {
  const trail = scratch();
  unwrap(trail.add("a"));
  fs.appendFileSync(trail.path, '{"recordV');
  const notes = [];
  const { last } = unwrap(
    await appenderOf(trail, { chain, onRepair: (note) => notes.push(note) }).append([record("b")]),
  );
  expect(last?.sequence).toBe(chain ? 4 : undefined);
  expect(notes).toEqual(["line 2 of log.jsonl was torn: it is kept, and line 3 marks the gap"]);
  expect(trail.verify()).toMatchObject({ status: "segmented", lines: 4, discontinuities: [{ damagedLine: 2 }] });
});

test("a source is saved once, and again if its copy was damaged", async () => {
  const trail = scratch();
  const appender = appenderOf(trail);
  const source = sourceFromText("packs/refunds.pack.md", "# Refunds");
  const saved = () => savedSources(trail, sha256("# Refunds")).map(({ name }) => name);
  await Promise.all(["a", "b"].map((note) => appender.append([record(note)], [source])));
  expect(saved()).toEqual(["refunds.pack.md"]);
  const [name, ...others] = fs.readdirSync(join(trail.folder, "sources"));
  fs.truncateSync(join(trail.folder, "sources", name), 3);
  expect([saved(), others]).toEqual([[], []]);
  await appender.append([record("c")], [source]);
  expect(saved()).toEqual(["refunds.pack.md"]);
});

test("a source that cannot be saved is a warning, and the record stands", async () => {
  const trail = scratch();
  fs.writeFileSync(join(trail.folder, "sources"), "");
  const stored = unwrap(await appenderOf(trail).append([record("a")], [sourceFromText("a.json", "{}")]));
  expect(stored).toMatchObject({ last: { sequence: 1 }, warnings: [{ code: "JPS-AUDIT-SOURCE-UNSAVED" }] });
});
