import { expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync, realpathSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { signingKeyOf } from "../../audit/keys.ts";
import { signatureText } from "../../audit/pack-signature.ts";
import { sha256 } from "../../audit/testing/scratch.ts";
import { echo } from "../../core/graph/testing/fixtures.ts";
import { callOnce } from "../../mcp/testing/session.ts";
import { project, TRAIL, YES } from "../testing/records.ts";

const SIDECAR = "audit/signatures.jsonl";

async function newKey() {
  const folder = realpathSync(folderWith({}));
  const seed = join(folder, "seed");
  const { json } = await jpack(folder, `audit key generate ${seed} --format json`);
  writeFileSync(`${seed}.pub`, `${json.publicKey}\n`);
  return { ...json, seed, file: `${seed}.pub` };
}

const [key, other] = [await newKey(), await newKey()];
const signed = (audit = {}, env = {}) =>
  project({ configVersion: "8", audit: { dir: "audit", signingKey: key.seed, ...audit } }, {}, env);

test("a key is private, is never replaced, and only its public half is printed", async () => {
  const { run, human } = project();
  expect(key).toMatchObject({ status: "generated", keyId: sha256(Buffer.from(key.publicKey, "hex")).slice(7, 39) });
  expect([statSync(key.seed).mode & 0o777, readFileSync(key.seed, "utf8")]).toEqual([
    0o600,
    expect.stringMatching(/^[0-9a-f]{64}\n$/),
  ]);
  expect((await run(`audit key generate ${key.seed}`)).refusal).toBe("AUDIT-KEY-EXISTS 4");
  expect(await human(`audit key public ${key.seed}`)).toBe(`${key.publicKey}\n`);
  expect((await run("audit key generate gone/seed")).refusal).toBe("INVOCATION-INPUT 3");
  expect((await run("audit key public gone")).refusal).toBe("AUDIT-KEY-READ 4");
  expect((await run(`audit key public ${key.seed} --public-key ${other.file}`)).refusal).toBe("AUDIT-KEY-REFUSED 1");
});

test("a seed that is pasted or named in the wrong place is not repeated", async () => {
  const secret = readFileSync(key.seed, "utf8").trim();
  const { run, decide } = signed({}, { JPACK_SIGNING_KEY: secret });
  const answers = [await decide(), await run("packs validate")];
  for (const given of [secret, key.seed]) {
    for (const call of ["audit verify --public-key", "audit key public", "audit key rotate --next"])
      answers.push(await run(`${call} ${given}`));
  }
  answers.push(await run(`audit verify --public-key ${key.file} --revoked ${key.seed}`));
  expect(JSON.stringify(answers)).not.toContain(secret.slice(0, 16));
});

test("Desk's calls get the members that it reads", async () => {
  const { run, decide, write, read } = project({ audit: { dir: "audit", signingKey: key.seed } });
  expect((await run("packs schema")).supportedConfigVersions).toEqual(expect.arrayContaining(["6", "7", "8"]));
  expect([(await run("packs lock")).exit, (await run("packs verify")).status]).toEqual([0, "valid"]);
  expect((await run("audit checkpoint")).refusal).toBe("AUDIT-TRAIL-READ 4");
  await decide();
  const { checkpoint, ...taken } = await run("audit checkpoint");
  expect([taken, checkpoint.sequence]).toMatchObject([{ status: "checkpointed", uncoveredLines: 0 }, 1]);
  write("held", checkpoint);
  expect((await run("audit repair")).refusal).toBe("AUDIT-REPAIR-NOTHING 1");
  write(TRAIL, `${read(TRAIL)}torn`);
  const gap = { line: 3, reason: "incomplete-last-line", damagedLine: 2, bytes: 4, digest: sha256("torn") };
  expect((await run("audit repair")).discontinuity).toEqual(gap);
  await decide();
  expect(await run("audit checkpoint --since 1 --limit 1")).toMatchObject({
    status: "listed",
    after: 1,
    checkpoints: [{ sequence: 3 }],
    more: true,
  });
  const counts = { legacyPrefix: 0, chained: 3, unchained: 0, uncovered: 0, damaged: 1 };
  const unchecked = { stamped: { status: "not-checked" }, countersigned: { status: "not-checked" } };
  const plain = await run("audit verify --config jpack.json");
  expect(plain.discontinuities).toEqual([gap]);
  expect(plain.coverage).toEqual({
    ...counts,
    ...unchecked,
    signed: { status: "not-checked" },
    checkpointed: { status: "not-supplied" },
    signedRecords: 0,
    unsignedRecords: 0,
    witnessed: 0,
    unwitnessed: 3,
  });
  expect(await run(`audit verify --public-key ${key.file} --expect held --require-checkpoint-through 1`)).toMatchObject(
    {
      status: "segmented",
      coverage: {
        signed: { status: "through", through: 4 },
        checkpointed: { status: "through", through: 1 },
        signedRecords: 3,
        witnessed: 1,
        unwitnessed: 2,
      },
      held: { supplied: 1, matched: 1, failed: 0, latest: checkpoint, status: "matched" },
      required: { through: 1, status: "met" },
    },
  );
  write(TRAIL, "");
  expect((await run("audit checkpoint")).refusal).toBe("AUDIT-CHECKPOINT-NONE 1");
});

test("a project that jpack 0.1 could open keeps that form, and gains the other members", async () => {
  const { run, decide } = project({}, {}, { JPACK_SIGNING_KEY: key.seed });
  expect((await run("audit verify")).refusal).toBe("AUDIT-READ 4");
  await decide();
  expect((await run("audit verify")).coverage).toMatchObject({ signed: 0, checkpointed: 0, unwitnessed: 1 });
  expect(await run("audit checkpoint")).toMatchObject({
    status: "valid",
    head: { sequence: 1 },
    checkpoint: { sequence: 1 },
  });
  expect((await run(`audit verify --public-key ${key.file}`)).coverage.signed).toEqual({
    status: "through",
    through: 1,
  });
});

test("Runner's call leaves one bound record, and the signature that Gateway asks for", async () => {
  const binding = { digest: sha256("job"), kind: "runner/mapping-1" };
  const env = { JPACK_SIGNING_KEY: key.seed, JPACK_SIGNING_PUBLIC_KEY: key.publicKey };
  const { run, decide, read, path } = project({ configVersion: "3" }, { "binding.json": binding }, env);
  await run("packs lock");
  expect(await decide("--config jpack.json --binding binding.json")).toMatchObject({
    status: "evaluated",
    refusal: undefined,
  });
  const [line, ...rest] = read(TRAIL).split("\n");
  expect([rest, statSync(path(TRAIL)).mode & 0o077]).toEqual([[""], 0]);
  expect(line).toContain(`"binding":{"kind":"runner/mapping-1","digest":"${binding.digest}"}`);
  expect(JSON.parse(line)).toMatchObject({
    recordVersion: "1",
    kind: "evaluation",
    reviewed: true,
    inputs: { facts: JSON.parse(YES) },
    pack: { digest: sha256(read("packs/echo.json")) },
  });
  expect(JSON.parse(read(SIDECAR))).toMatchObject({ keyId: key.keyId, record: sha256(line), sequence: 1 });
});

test("a binding is refused if it is misshapen or would be lost", async () => {
  const good = { kind: "job", digest: sha256("") };
  const files = {
    good,
    more: { ...good, note: "" },
    upper: { ...good, kind: "Job" },
    long: JSON.stringify(good) + " ".repeat(1024),
  };
  const { decide, root, records } = project({}, files);
  for (const flags of ["more", "upper", "long", "good --rehearsal"])
    expect((await decide(`--binding ${flags}`)).refusal).toBe("INVOCATION-BINDING 3");
  expect((await project({ audit: undefined }, files).decide("--binding good")).refusal).toBe("INVOCATION-BINDING 3");
  await callOnce(root, "experimental_evaluate", { pack_id: "echo", facts: YES, binding: good, ref: "a" });
  expect(records()).toMatchObject([{ binding: good, ref: "a" }]);
});

test.each([
  ["there is no such file", { signingKey: `${key.seed}.gone` }, {}],
  ["not the expected one", { signingPublicKey: other.publicKey }, {}],
  ["not the expected one", {}, { JPACK_SIGNING_PUBLIC_KEY: `${key.publicKey}\n` }],
  ["absolute path", {}, { JPACK_SIGNING_KEY: "seed" }],
  ["no signing key is named", { signingKey: undefined, signingPublicKey: key.publicKey }, {}],
])("an unusable key is a warning on every door, or a refusal if signing is required: %s", async (cause, audit, env) => {
  const { run, decide, decideGraph, warned, records } = signed(audit, env);
  const message = expect.stringContaining(cause);
  const diagnostics = [{ code: "JPS-AUDIT-UNSIGNED", layer: "audit", severity: "warning", instancePath: "", message }];
  const item = `{"facts":${YES}}`;
  const batch = await run("evaluate --pack-id echo --batch -", item);
  for (const answer of [await decide(), await decideGraph(), batch.result])
    expect(answer).toMatchObject({ status: "evaluated", diagnostics });
  expect(await warned("evaluate --pack-id echo --facts -", YES)).toEqual(message);
  expect(await warned("evaluate --pack-id echo --facts - --format json", YES)).toBe("");
  expect(await warned("evaluate --pack-id echo --batch - --format csv", item)).toEqual(message);
  expect(records()).toHaveLength(8);
  expect((await run("packs validate")).checks[1]).toMatchObject({ name: "audit-signing-key", status: "failed" });

  const strict = signed({ ...audit, requireSigning: true }, env);
  for (const answer of [await strict.decide(), await strict.decideGraph()])
    expect(answer.refusal).toBe("AUDIT-SIGNING-REQUIRED 1");
  expect([(await strict.decide("--rehearsal")).exit, existsSync(strict.path("audit"))]).toEqual([0, false]);
});

test("a key is changed by a rotation, and by nothing else", async () => {
  const env = {};
  const { run, decide, decideGraph, write, warned } = signed({ requireSigning: true }, env);
  const rotate = `audit key rotate --next ${other.seed}`;
  expect((await run(rotate)).refusal).toBe("AUDIT-KEY-NO-TRAIL 1");
  const { record } = await decideGraph();
  expect((await run("packs validate")).checks[1]).toMatchObject({ status: "passed", detail: `key ${key.keyId}` });
  expect((await run("audit key rotate")).refusal).toBe("INVOCATION-AUDIT-KEY 3");
  expect((await run(`audit key rotate --next ${key.seed}`)).refusal).toBe("AUDIT-KEY-SAME 3");
  expect(await run(rotate)).toMatchObject({
    status: "rotated",
    at: 3,
    trail: record.trail,
    from: key.keyId,
    next: other.keyId,
    nextPublicKey: other.publicKey,
  });
  expect((await run(rotate)).refusal).toBe("AUDIT-KEY-NOT-IN-FORCE 1");
  expect((await decide()).refusal).toBe("AUDIT-SIGNING-REQUIRED 1");
  env.JPACK_SIGNING_KEY = other.seed;
  expect((await decide()).record.sequence).toBe(4);
  const verify = `audit verify --public-key ${key.file} --public-key ${other.file} --require-signed-through 4`;
  expect(await run(verify)).toMatchObject({
    exit: 0,
    signatures: { rotations: 1, keysSupplied: 2, keyInForce: other.keyId },
  });
  write("revoked", "");
  expect(await warned(`${verify} --revoked revoked`)).toContain("names no key");
  write("revoked", { publicKey: other.publicKey, from: 4 });
  expect((await run(`${verify} --revoked revoked`)).findings.map(({ name }) => name)).toEqual([
    "signature-key-revoked",
    "signature-missing",
  ]);
  expect((await run(`${verify} --signatures gone`)).refusal).toBe("INPUT-READ 4");
});

test.each([
  [undefined, "AUDIT-NOT-DECLARED 3"],
  [{ dir: "audit" }, "AUDIT-KEY-NONE 3"],
  [{ dir: "audit", chain: false }, "AUDIT-REPAIR-UNCHAINED 3"],
])("a rotation under %j is refused", async (audit, refusal) => {
  expect((await project({ audit }).run(`audit key rotate --next ${other.seed}`)).refusal).toBe(refusal);
});

test("an agent verifies the project's trail, or one that it supplies", async () => {
  const { root, decide, human, read } = project();
  const verify = (args) => callOnce(root, "experimental_verify_audit", args);
  expect((await verify({})).isError).toBe(true);
  await decide();
  await decide();
  const held = await human("audit checkpoint");
  expect((await verify({ expect: held, require_checkpoint_through: 2 })).structuredContent.status).toBe("valid");
  const cut = Buffer.from(read(TRAIL).replace(/.*\n$/, "")).toString("base64");
  expect(await verify({ expect: held, trail_base64: cut })).toMatchObject({
    isError: false,
    structuredContent: {
      status: "invalid",
      trailPath: "(supplied trail)",
      findings: [{ name: "checkpoint-beyond-trail" }],
    },
  });
  for (const args of [{ trail_base64: "e30" }, { trail: TRAIL }]) expect((await verify(args)).isError).toBe(true);
});

const PACK = "packs/echo.json";
const SIGNATURE = `${PACK}.sig.json`;
const VERIFY = `packs verify-signature ${PACK} --public-key ${key.file}`;

test("a valid pack is signed once, and verifies under that key alone", async () => {
  const { run, read, write, path } = project(
    {},
    { "bad.json": { ...echo, title: "" }, "later.json": { ...echo, specVersion: "9.0.0" } },
  );
  const sign = (pack, flags = "") => run(`packs sign ${pack} --key ${key.seed} ${flags}`);
  expect((await run(VERIFY)).refusal).toBe("PACK-SIGNATURE-MISSING 1");
  expect((await sign(PACK, `--public-key ${other.file}`)).refusal).toBe("AUDIT-KEY-REFUSED 1");
  expect((await sign("bad.json")).refusal).toBe("PACK-SIGNATURE-PACK-NOT-VALID 1");
  expect((await sign("later.json")).refusal).toBe("PACK-SIGNATURE-PACK-NOT-VALID 2");
  expect(await sign(PACK)).toMatchObject({ exit: 0, keyId: key.keyId, packDigest: sha256(read(PACK)) });
  expect(read(SIGNATURE)).toHaveLength(360);
  expect((await sign(PACK)).refusal).toBe("PACK-SIGNATURE-EXISTS 4");
  expect(await run(VERIFY)).toMatchObject({ exit: 0, status: "valid" });
  expect((await run(`packs verify-signature ${PACK}`)).exit).toBe(3);
  expect((await run(`${VERIFY} --public-key ${other.file}`)).refusal).toBe("PACK-SIGNATURE-UNEXPECTED-KEY 1");
  expect((await run(`${VERIFY} --public-key ${PACK}`)).refusal).toBe("PACK-SIGNATURE-EXPECTED-KEY 1");
  symlinkSync(path(SIGNATURE), path("link"));
  expect((await run(`${VERIFY} --signature link`)).refusal).toBe("PACK-SIGNATURE-READ 4");
  write(PACK, `${read(PACK)} `);
  expect((await run(VERIFY)).refusal).toBe("PACK-SIGNATURE-DIGEST-MISMATCH 1");
});

test("a pack is validated only after its signature holds", async () => {
  const { run, write } = project();
  for (const [text, status, exit] of [
    ["{", "pack-invalid", 1],
    [JSON.stringify({ ...echo, specVersion: "9.0.0" }), "pack-unsupported", 2],
  ]) {
    write(PACK, text);
    write(SIGNATURE, signatureText(signingKeyOf(readFileSync(key.seed, "utf8").trim()), { bytes: Buffer.from(text) }));
    expect(await run(VERIFY)).toMatchObject({ status, exit, keyId: key.keyId });
  }
});

test.each([
  ["TOO-LARGE", /$/, " ".repeat(4096)],
  ["MALFORMED", /^/, "["],
  ["MALFORMED", "ed25519", "\\u0065d25519"],
  ["DUPLICATE-MEMBER", "{", '{"algorithm":"ed25519",'],
  ["VERSION", '"1.0.0"', '"2.0.0","at":1'],
  ["UNKNOWN-MEMBER", "{", '{"at":1,'],
  ["MISSING-MEMBER", '"algorithm":"ed25519",', ""],
  ["ALGORITHM", "ed25519", "rsa"],
  ["PUBLIC-KEY", key.publicKey, "0".repeat(64)],
  ["PACK-DIGEST", "sha256:", ""],
  ["VALUE", '"signature":"', '"signature":"0'],
  ["INVALID", /(?<="signature":")\w{64}/, "1".repeat(64)],
])("a signature is refused as %s", async (code, from, to) => {
  const { run, read, write } = project();
  await run(`packs sign ${PACK} --key ${key.seed}`);
  write(SIGNATURE, read(SIGNATURE).replace(from, to));
  expect((await run(VERIFY)).refusal).toBe(`PACK-SIGNATURE-${code} 1`);
});

test("a key stops signing once others can read it", async () => {
  const exposed = await newKey();
  const { decide } = signed({ signingKey: exposed.seed });
  expect((await decide()).diagnostics).toBeUndefined();
  chmodSync(exposed.seed, 0o644);
  expect((await decide()).diagnostics[0].message).toContain("chmod 600");
});

test("a signature beside a discovered pack is not taken for a misnamed pack", async () => {
  const root = folderWith({ "packs/echo.pack.json": echo });
  expect((await jpack(root, `packs sign packs/echo.pack.json --key ${key.seed}`)).exit).toBe(0);
  expect((await jpack(root, "packs validate --format json")).json.status).toBe("valid");
});

test.each([
  ["a key, and no chain", { chain: false }, { JPACK_SIGNING_KEY: key.seed }],
  ["a public key, and no chain", { chain: false, signingPublicKey: key.publicKey }, {}],
  ["a public key in the environment, and no seed", {}, { JPACK_SIGNING_PUBLIC_KEY: key.publicKey }],
])("with %s, the unsigned record is warned of", async (_, audit, env) => {
  const { decide } = signed({ signingKey: undefined, ...audit }, env);
  expect(await decide()).toMatchObject({ exit: 0, diagnostics: [{ code: "JPS-AUDIT-UNSIGNED" }] });
});
