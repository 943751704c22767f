import { expect, test } from "bun:test";
import { realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { unwrap } from "../../core/diagnostic/testing/unwrap.ts";
import { permitFor } from "../../host/permit.ts";
import { openProject } from "../../workspace/open.ts";
import { record, stateOf } from "./log.ts";

async function governed(requireSigning) {
  const seed = join(realpathSync(folderWith()), "seed");
  const audit = { dir: "audit", signingKey: seed, requireSigning };
  const root = folderWith({ "jpack.json": { configVersion: "8", packs: {}, audit } });
  writeFileSync(join(root, "key.pub"), (await jpack(root, `audit key generate ${seed}`)).stdout);
  const workspace = { cwd: root, env: {}, permit: permitFor(["govern-state"]) };
  const told = [];
  return {
    root,
    seed,
    told,
    open: () => stateOf(unwrap(openProject(workspace)), workspace, (text) => told.push(text)),
  };
}

test("the log is signed with the project's key, and a key that cannot sign is told of once", async () => {
  const { root, seed, told, open } = await governed(false);
  unwrap(record(open(), "call", {}));
  rmSync(seed);
  const state = open();
  for (const kind of ["call", "result"]) unwrap(record(state, kind, {}));
  const { json } = await jpack(root, "audit verify --trail .jpack/govern/log.jsonl --public-key key.pub --format json");
  expect(json).toMatchObject({ status: "valid", coverage: { signedRecords: 1, unsignedRecords: 2 } });
  expect(told).toEqual([expect.stringContaining("not signed")]);
});

test("where signing is required, a call that cannot be signed is not logged", async () => {
  const { seed, open } = await governed(true);
  rmSync(seed);
  expect(record(open(), "call", {}).refusal.code).toBe("JPS-GOVERN-LOG");
});
