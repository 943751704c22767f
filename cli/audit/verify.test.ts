import { expect, test } from "bun:test";
import { appendFileSync, readdirSync, truncateSync } from "node:fs";
import fc from "fast-check";
import { unwrap } from "../core/diagnostic/testing/unwrap.ts";
import { sourceFromText } from "../core/json/source.ts";
import { append, repair } from "./append.ts";
import { readCheckpoints } from "./checkpoint.ts";
import { LINE_BYTES } from "./lines.ts";
import { scratchTrails, sha256 } from "./testing/scratch.ts";

const scratch = scratchTrails();
const found = ({ findings }) => findings.map(({ name, line }) => `${line} ${name}`);

function fiveRecords() {
  const trail = scratch();
  unwrap(trail.add("a", "b", "c", "d", "e"));
  return trail;
}

test.each([
  ["an edit", (lines) => lines.with(1, lines[1].replace('"b"', '"x"')), ["3 previous-mismatch"]],
  ["a removal", (lines) => lines.toSpliced(1, 1), ["2 sequence-mismatch", "2 previous-mismatch"]],
  ["a lost beginning", (lines) => lines.slice(2), ["1 sequence-mismatch", "1 previous-mismatch"]],
  ["a garbled line", (lines) => lines.with(1, "{"), ["2 damaged-line", "3 previous-mismatch"]],
  ["a stripped link", (lines) => lines.with(1, '{"note":"b"}'), ["3 previous-mismatch"]],
  ["a blank last line", (lines) => [...lines, ""], ["6 damaged-line"]],
  [
    "another trail's end",
    (lines) => [...lines.slice(0, 3), ...fiveRecords().lines().slice(3)],
    ["4 trail-mismatch", "4 previous-mismatch"],
  ],
])("%s is reported where it breaks the chain", (_, change, findings) => {
  const trail = fiveRecords();
  trail.rewrite(change(trail.lines()));
  expect(trail.verify().status).toBe("invalid");
  expect(found(trail.verify())).toEqual(findings);
});

test("with a checkpoint, no changed byte goes unnoticed", () => {
  const trail = scratch('{"note":"old"}\n');
  unwrap(trail.add("a"));
  appendFileSync(trail.path, "torn");
  unwrap(repair(trail));
  unwrap(append(trail, ['{"note":"loose"}'], { chain: false }));
  unwrap(trail.add("b"));
  const { head, status, coverage, segments } = trail.verify();
  expect(status).toBe("segmented");
  expect(coverage).toMatchObject({ legacyPrefix: 1, chained: 3, unchained: 1, uncovered: 0, damaged: 1 });
  expect(segments).toEqual([
    { firstLine: 1, lastLine: 2 },
    { firstLine: 4, lastLine: 6 },
  ]);
  expect(trail.verify({ expect: [head], requireThrough: 6 }).status).toBe("segmented");
  const text = trail.text();
  const changed = fc.property(fc.nat(text.length - 1), fc.constantFrom("", "0", " ", "\n"), (at, put) => {
    fc.pre(text[at] !== put);
    return scratch(text.slice(0, at) + put + text.slice(at + 1)).verify({ expect: [head] }).status === "invalid";
  });
  fc.assert(changed, { seed: 1, numRuns: 200 });
});

test("only a checkpoint exposes a cut end, an edited last line or a new chain", () => {
  const trail = fiveRecords();
  const lines = trail.lines();
  const { head } = trail.verify();
  expect(head).toMatchObject({ sequence: 5, recordDigest: sha256(lines[4]) });
  for (const [rewritten, finding] of [
    [lines.slice(0, 3), "5 checkpoint-beyond-trail"],
    [lines.with(4, lines[4].replace('"e"', '"x"')), "5 checkpoint-mismatch"],
    [fiveRecords().lines(), "5 checkpoint-mismatch"],
  ]) {
    trail.rewrite(rewritten);
    expect(trail.verify().status).toBe("valid");
    expect(found(trail.verify({ expect: [head] }))).toEqual([finding]);
  }
});

test("a checkpoint vouches only for an unbroken chain up to its own line", () => {
  const trail = fiveRecords();
  const { head } = trail.verify();
  unwrap(trail.add("f"));
  expect(found(trail.verify({ expect: [head], requireThrough: 6 }))).toEqual(["6 checkpoint-coverage-missing"]);
  trail.rewrite(trail.lines().with(0, "{}"));
  expect(trail.verify({ expect: [head] }).coverage.checkpointed).toBe(0);
});

test("a line that an older writer glued together is a gap once the chain seals it", () => {
  const trail = scratch('{"note":"a"}\n{"no{"note":"b"}\n{"note":"c"}\n');
  expect(found(trail.verify())).toEqual(["2 damaged-line"]);
  expect(readdirSync(trail.folder)).toEqual(["log.jsonl"]);
  unwrap(trail.add("d"));
  expect(trail.verify()).toMatchObject({ status: "segmented", discontinuities: [{ line: 4, damagedLine: 2 }] });
});

test("the report stays small, and an endless line is not held", () => {
  const noisy = scratch("x\n".repeat(500)).verify();
  expect([noisy.findings.length, noisy.findingsTotal]).toEqual([100, 500]);
  const trail = scratch("");
  truncateSync(trail.path, LINE_BYTES + 1);
  appendFileSync(trail.path, "\n");
  expect(found(trail.verify())).toEqual(["1 line-too-long"]);
});

test("checkpoints are read as a Windows shell saves them, and a bad one is placed", () => {
  const { head } = fiveRecords().verify();
  const line = JSON.stringify(head);
  const bytes = Buffer.from(`\ufeff${line}\r\n\r\n${line}`, "utf16le");
  expect(unwrap(readCheckpoints({ name: "kept", bytes }))).toEqual([head, head]);
  const bad = readCheckpoints(sourceFromText("kept", `${line}\n${line.replace('"sequence":5', '"sequence":0')}`));
  expect(bad.refusal).toMatchObject({ exit: 3, location: { file: "kept", line: 2 } });
  expect(readCheckpoints(sourceFromText("kept", "\n")).refusal.message).toBe("`kept` holds no checkpoint");
});

/** Records 1 and 2, the torn line 3, and its repair. */
function repaired() {
  const trail = scratch();
  unwrap(trail.add("a", "b"));
  appendFileSync(trail.path, "torn");
  unwrap(repair(trail, { surface: "audit repair", tool: {} }));
  return trail;
}

test("a repair's record names the torn line, and its link passes over it", () => {
  const [, second, , last] = repaired().lines();
  const record = JSON.parse(last);
  expect(Object.keys(record).join()).toBe(
    "recordVersion,trail,sequence,previous,run,at,kind,surface,tool,discontinuity",
  );
  expect(record).toMatchObject({ sequence: 4, previous: sha256(second) });
  expect(last).toEndWith(`{"reason":"incomplete-last-line","line":3,"bytes":4,"digest":"${sha256("torn")}"}}`);
});

const MALFORMED = ["3 damaged-line", "4 discontinuity-malformed", "4 previous-mismatch"];

test.each([
  ["other bytes", 2, "torn", "worn", ["4 discontinuity-mismatch"]],
  ["another length", 3, '"bytes":4', '"bytes":5', ["4 discontinuity-mismatch"]],
  ["another line", 3, '"line":3', '"line":2', MALFORMED],
  ["a fraction", 3, '"line":3', '"line":3.0', MALFORMED],
  ["a fifth member", 3, '"line":3', '"line":3,"note":1', MALFORMED],
  ["a repeated member", 3, '"line":3', '"line":3,"line":3', MALFORMED],
  ["another reason", 3, "incomplete-last-line", "damaged-line", MALFORMED],
  ["no digest", 3, /,"digest":"[^"]*"/, "", MALFORMED],
])("a repair with %s is found", (_, index, from, to, findings) => {
  const trail = repaired();
  trail.rewrite(trail.lines().with(index, trail.lines()[index].replace(from, to)));
  expect(found(trail.verify())).toEqual(findings);
});

test("a repair is not repaired, and a record that says so excuses nothing", () => {
  const trail = repaired();
  const lines = trail.lines();
  truncateSync(trail.path, trail.text().length - 1);
  expect(repair(trail).refusal.code).toBe("JPS-AUDIT-REPAIR-DISCONTINUITY");
  const discontinuity = { reason: "incomplete-last-line", line: 4, bytes: lines[3].length, digest: sha256(lines[3]) };
  trail.rewrite([
    ...lines,
    JSON.stringify({ ...JSON.parse(lines[3]), sequence: 5, previous: sha256(lines[3]), discontinuity }),
  ]);
  expect(found(trail.verify())).toEqual(["5 discontinuity-malformed"]);
});

test.each(["a part", "a whole record"])("a repair of %s that jpack 0.1 made still verifies", (torn) => {
  const trail = scratch();
  unwrap(trail.add("a", "b"));
  const [first, second] = trail.lines();
  const kept = torn === "a part" ? second.slice(0, 30) : second;
  const previous = sha256(torn === "a part" ? `${first}\n${kept}\n` : kept);
  const discontinuity = { reason: "incomplete-last-line", line: 2, bytes: kept.length };
  const { trail: id } = JSON.parse(first);
  trail.rewrite([
    first,
    kept,
    JSON.stringify({ trail: id, sequence: 3, previous, kind: "discontinuity", discontinuity }),
  ]);
  unwrap(trail.add("c"));
  const gap = { line: 3, reason: "incomplete-last-line", damagedLine: 2, bytes: kept.length, digest: sha256(kept) };
  expect(trail.verify()).toMatchObject({ status: "segmented", discontinuities: [gap] });
});

test("a sequence is plain digits", () => {
  const trail = fiveRecords();
  trail.rewrite(trail.lines().with(4, trail.lines()[4].replace('"sequence":5', '"sequence":5e0')));
  expect(found(trail.verify())).toEqual(["5 damaged-line"]);
});

test("a misshapen binding is a finding that moves no coverage", () => {
  const trail = scratch();
  const bound = (kind) => JSON.stringify({ binding: { kind, digest: sha256("") } });
  unwrap(append(trail, [bound("job"), bound("A Job"), bound("job")]));
  const verified = trail.verify({ expect: [trail.verify().head] });
  expect(found(verified)).toEqual(["2 binding-malformed"]);
  expect(verified.coverage).toMatchObject({ checkpointed: 3, witnessed: 3, unwitnessed: 0 });
});
