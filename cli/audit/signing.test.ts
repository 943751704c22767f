import { expect, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import { unwrap } from "../core/diagnostic/testing/unwrap.ts";
import { sourceFromText } from "../core/json/source.ts";
import { append, repair, rotateKey } from "./append.ts";
import { publicKeyOf, readPublicKey, readSigningKey, signingKeyOf } from "./keys.ts";
import { rotationLine, signatureLine } from "./sidecar.ts";
import { SEEDS, scratchTrails, sha256, signedBy } from "./testing/scratch.ts";
import { readRevocations } from "./verify-signatures.ts";

const scratch = scratchTrails();
const [first, second] = SEEDS.map(signingKeyOf);
const third = signingKeyOf("07".repeat(32));
const found = ({ findings }) => findings.map(({ name, line }) => `${line} ${name}`);
const add = (trail, key, required = false) => append(trail, ['{"note":"a"}'], { signing: signedBy(key, required) });
const sidecarLines = (trail) => fs.readFileSync(trail.sidecar, "utf8").split(/(?<=\n)/);
const P = 2n ** 255n - 19n;
const littleEndian = (value) => Buffer.from(value.toString(16).padStart(64, "0"), "hex").reverse().toString("hex");

/** Records 1 and 2 under the first key, a rotation, and record 3 under the second. */
function rotated() {
  const trail = scratch();
  unwrap(add(trail, first));
  unwrap(add(trail, first));
  unwrap(rotateKey(trail, first, second.publicKey));
  unwrap(add(trail, second));
  const at = (sequence) => ({ trail: JSON.parse(trail.lines()[0]).trail, sequence });
  return { trail, at };
}

test("the Go runtime's published vector is reproduced", () => {
  const position = { trail: "00112233445566778899aabbccddeeff", sequence: 1 };
  const record = sha256(JSON.stringify({ recordVersion: "1", ...position, previous: sha256(""), kind: "evaluation" }));
  expect(record).toBe("sha256:9305565078dd0531a50e67ee2d227d4fd0cd0d504541b92801660236a0f0eaed");
  const keyId = "21fe31dfa154a261626bf854046fd227";
  const end = (from, to) =>
    `"sidecarVersion":"1","signature":"${from}[0-9a-f]{112}${to}","trail":"${position.trail}"}\n$`;
  expect(signatureLine(first, record, position)).toMatch(
    new RegExp(
      `^{"keyId":"${keyId}","kind":"record-signature","record":"${record}","sequence":1,${end("be509a59", "56ffbb0b")}`,
    ),
  );
  expect(rotationLine(first, second.publicKey, position)).toMatch(
    new RegExp(
      `^{"at":1,"keyId":"${keyId}","kind":"key-rotation","next":"${second.publicKey.hex}",${end("d6cf4da6", "a7f21201")}`,
    ),
  );
});

test("signatures are followed through a rotation, from the first key alone or with all of them", () => {
  const { trail } = rotated();
  for (const keys of [[first], [first, second]]) {
    expect(trail.verifySigned(keys, { requireSignedThrough: 3 })).toMatchObject({
      status: "valid",
      coverage: { signed: 3, signedRecords: 3, unsignedRecords: 0 },
      signatures: {
        lines: 4,
        unreadable: 0,
        rotations: 1,
        firstKey: first.publicKey.id,
        keyInForce: second.publicKey.id,
      },
      requiredSigned: { through: 3, status: "met" },
    });
  }
  expect(fs.statSync(trail.sidecar).mode & 0o777).toBe(0o600);
});

const L = 2n ** 252n + 27742317777372353535851937790883648493n;
const withLargeS = (line) =>
  line.replace(/(?<="signature":"[0-9a-f]{64})[0-9a-f]{64}/, (s) =>
    littleEndian(BigInt(`0x${Buffer.from(s, "hex").reverse().toString("hex")}`) + L),
  );
const OTHER_TRAIL = "ab".repeat(16);

test.each([
  ["a repeated signature", (lines) => lines.toSpliced(1, 0, lines[0]), ["1 sidecar-out-of-order"]],
  ["a signature after its rotation", ([a, b, c, d]) => [a, c, b, d], ["2 sidecar-out-of-order"]],
  [
    "a signature past the end",
    (lines, at) => [...lines, signatureLine(second, sha256(""), at(4))],
    ["4 signature-no-record"],
  ],
  [
    "a rotation past the end",
    (lines, at) => [...lines, rotationLine(second, third.publicKey, at(4))],
    ["4 signature-no-record"],
  ],
  [
    "another trail's signature",
    (lines) => lines.with(0, signatureLine(first, sha256(""), { trail: OTHER_TRAIL, sequence: 1 })),
    ["1 signature-no-record"],
  ],
  [
    "another record's signature",
    (lines, at) => lines.with(0, signatureLine(first, sha256(""), at(1))),
    ["1 signature-record-mismatch"],
  ],
  [
    "another key's signature",
    (lines, at) => lines.with(0, signatureLine(third, JSON.parse(lines[0]).record, at(1))),
    ["1 signature-invalid"],
  ],
  [
    "a borrowed signature",
    (lines) => lines.with(0, lines[0].replace(JSON.parse(lines[0]).signature, JSON.parse(lines[1]).signature)),
    ["1 signature-invalid"],
  ],
  ["an S past the group's order", (lines) => lines.with(0, withLargeS(lines[0])), ["1 signature-invalid"]],
  ["a lost rotation", (lines) => lines.toSpliced(2, 1), ["3 signature-invalid"]],
  [
    "a rotation by another key",
    (lines, at) => lines.with(2, rotationLine(third, second.publicKey, at(2))),
    ["2 rotation-invalid", "3 signature-invalid"],
  ],
  [
    "another trail's rotation",
    (lines) => lines.with(2, rotationLine(first, second.publicKey, { trail: OTHER_TRAIL, sequence: 2 })),
    ["2 rotation-invalid", "3 signature-invalid"],
  ],
  [
    "a rotation to a weak key",
    (lines, at) => [...lines, rotationLine(second, { hex: "00".repeat(32) }, at(3))],
    ["3 rotation-invalid"],
  ],
])("%s is found", (_, change, findings) => {
  const { trail, at } = rotated();
  fs.writeFileSync(trail.sidecar, change(sidecarLines(trail), at).join(""));
  expect(found(trail.verifySigned([first]))).toEqual(findings);
});

test("the verifier's own trust finds a revoked key, a key out of turn and a shortfall", () => {
  const { trail } = rotated();
  const revoked = (from) => ({ revocations: [{ from, publicKey: first.publicKey.hex }] });
  expect(found(trail.verifySigned([first], revoked(3)))).toEqual([]);
  expect(found(trail.verifySigned([first], revoked(2)))).toEqual([
    "2 signature-key-revoked",
    "2 signature-key-revoked",
    "3 signature-invalid",
  ]);
  expect(found(trail.verifySigned([first, third]))).toEqual(["2 rotation-invalid", "3 signature-invalid"]);
  unwrap(trail.add("unsigned"));
  expect(trail.verifySigned([first])).toMatchObject({ status: "valid", coverage: { signed: 3, unsignedRecords: 1 } });
  expect(found(trail.verifySigned([first], { requireSignedThrough: 4 }))).toEqual(["4 signature-missing"]);
});

test("no signature vouches past a break in the chain", () => {
  const { trail } = rotated();
  trail.rewrite(trail.lines().with(1, trail.lines()[1].replace('"a"', '"x"')));
  const verified = trail.verifySigned([first]);
  expect(found(verified)).toEqual(["2 signature-record-mismatch", "3 previous-mismatch"]);
  expect(verified.coverage).toMatchObject({ signed: 1, signedRecords: 2 });
});

test.each([
  ["a fraction", (line) => line.replace('"sequence":1', '"sequence":1.0'), 1],
  ["a repeated member", (line) => line.replace("{", '{"sequence":1,'), 1],
  ["another member", (line) => line.replace("{", '{"note":"",'), 1],
  ["too much white space", (line) => " ".repeat(4096) + line, 1],
  ["no newline", (line) => line.trimEnd(), 1],
  ["white space and an escape", (line) => line.replace('"keyId":', '"\\u006beyId" : '), 0],
])("a sidecar line with %s is no finding", (_, change, unreadable) => {
  const trail = scratch();
  unwrap(add(trail, first));
  fs.writeFileSync(trail.sidecar, change(sidecarLines(trail)[0]));
  expect(trail.verifySigned([first])).toMatchObject({
    status: "valid",
    signatures: { unreadable },
    coverage: { signed: 1 - unreadable },
  });
});

test("a line cut at its very end stays unreadable, and a repair is signed", () => {
  const trail = scratch();
  unwrap(add(trail, second));
  fs.truncateSync(trail.sidecar, fs.statSync(trail.sidecar).size - 1);
  fs.appendFileSync(trail.path, "torn");
  expect(unwrap(repair(trail, {}, signedBy(first))).warnings).toEqual([]);
  expect(sidecarLines(trail)[0]).toEndWith("}~\n");
  expect(trail.verifySigned([first])).toMatchObject({ status: "segmented", coverage: { signed: 3, signedRecords: 1 } });
});

test.each([
  ["is not the key in force", (trail) => unwrap(rotateKey(trail, first, second.publicKey))],
  ["belongs to another trail", (trail) => fs.rmSync(trail.path)],
  ["it is a folder", (trail) => [fs.rmSync(trail.sidecar), fs.mkdirSync(trail.sidecar)]],
])("an unsigned record is warned of, or refused: %s", (cause, arrange) => {
  const trail = scratch();
  unwrap(add(trail, first));
  arrange(trail);
  const { last, warnings } = unwrap(add(trail, first));
  expect(warnings).toEqual([{ code: "JPS-AUDIT-UNSIGNED", message: expect.stringContaining(cause) }]);
  expect(add(trail, first, true).refusal).toMatchObject({ code: "JPS-AUDIT-SIGNING-REQUIRED", exit: 1 });
  expect(trail.lines()).toHaveLength(last.sequence);
});

test("a signature that cannot be written is warned of, or takes its record back", () => {
  const trail = scratch();
  unwrap(add(trail, first));
  const { ino } = fs.statSync(trail.sidecar);
  using _ = spyOn(fs, "fsyncSync").mockImplementation((fd) => {
    if (fs.fstatSync(fd).ino === ino) throw Object.assign(new Error("no space"), { code: "ENOSPC" });
  });
  expect(unwrap(add(trail, first)).warnings[0].message).toEndWith("the disk is full");
  expect(add(trail, first, true).refusal).toMatchObject({ code: "JPS-AUDIT-WRITE", exit: 4 });
  expect(trail.verifySigned([first])).toMatchObject({ status: "valid", lines: 2, signatures: { lines: 1 } });
});

test("only the key in force rotates, and only a chained trail", () => {
  expect(rotateKey(rotated().trail, first, third.publicKey).refusal.code).toBe("JPS-AUDIT-KEY-NOT-IN-FORCE");
  for (const content of [undefined, "", '{"note":"old"}\n']) {
    expect(rotateKey(scratch(content), first, third.publicKey).refusal.code).toBe("JPS-AUDIT-KEY-NO-TRAIL");
  }
});

test("a public key must be a canonical point of large order", () => {
  const orderEight = 2707385501144840649318225287225658788936804267575313519463743609750303402022n;
  const offCurve = 2n;
  for (const y of [0n, 1n, P - 1n, orderEight, P - orderEight, offCurve, P, P + 3n]) {
    for (const sign of [0n, 2n ** 255n]) expect(publicKeyOf(littleEndian(y + sign))).toBeUndefined();
  }
  for (let byte = 0; byte < 32; byte++) {
    const { hex, id } = signingKeyOf(byte.toString(16).padStart(64, "0")).publicKey;
    expect(unwrap(readPublicKey(sourceFromText("key", ` ${hex.toUpperCase()}\r\n`))).id).toBe(id);
  }
});

test("revocations are read a line at a time, and a bad one is not quoted", () => {
  const line = JSON.stringify({ publicKey: first.publicKey.hex, from: 3 });
  expect(unwrap(readRevocations(sourceFromText("revoked", `${line}\r\n\n${line}`)))).toHaveLength(2);
  for (const bad of [SEEDS[0], line.replace(":3}", ":0}"), line.replace(first.publicKey.hex, "00".repeat(32))]) {
    const { refusal } = readRevocations(sourceFromText("revoked", `${line}\n${bad}`));
    expect(refusal).toMatchObject({ code: "JPS-AUDIT-REVOKED-INVALID", message: expect.stringMatching(/^line 2/) });
    expect(JSON.stringify(refusal)).not.toContain(SEEDS[0]);
  }
});

test.each([
  ["absolute path", () => "seed"],
  ["absolute path", () => SEEDS[0]],
  ["it is a symbolic link", (seed) => [fs.symlinkSync(seed, `${seed}.link`), `${seed}.link`][1]],
  [
    "link` is a symbolic link",
    (_, folder) => [fs.symlinkSync(folder, join(folder, "link")), join(folder, "link/seed")][1],
  ],
  ["more than one hard link", (seed) => fs.linkSync(seed, `${seed}.2`)],
  ["others have access", (seed) => fs.chmodSync(seed, 0o640)],
  ["others can write to", (_, folder) => fs.chmodSync(folder, 0o770)],
  ["not a regular file", (_, folder) => folder],
  ["64 hex digits", (seed) => fs.appendFileSync(seed, "00")],
  ["inside the project", (_, folder, rules) => void Object.assign(rules, { project: folder })],
  ["not the expected one", (_, __, rules) => void Object.assign(rules, { expected: second.publicKey.hex })],
])("a seed is refused, and never quoted: %s", (cause, arrange) => {
  const folder = fs.realpathSync(scratch().folder);
  const seed = join(folder, "seed");
  fs.writeFileSync(seed, `${SEEDS[0]}\n`, { mode: 0o600 });
  expect(unwrap(readSigningKey(seed)).publicKey.id).toBe(first.publicKey.id);
  const rules = {};
  const { refusal } = readSigningKey(arrange(seed, folder, rules) ?? seed, rules);
  expect(refusal).toMatchObject({ code: "JPS-AUDIT-KEY-REFUSED", exit: 1, message: expect.stringContaining(cause) });
  expect(JSON.stringify(refusal)).not.toContain(SEEDS[0].slice(0, 16));
});
