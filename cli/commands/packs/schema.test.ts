import { expect, test } from "bun:test";
import Ajv from "ajv/dist/2020.js";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { sourceFromText } from "../../core/json/source.ts";
import { edited, pointersIn } from "../../core/pack/testing/sample.ts";
import { CONFIG_VERSIONS, readConfig } from "../../workspace/config.ts";

const pack = {
  path: "a",
  matrix: "m",
  expectedVersion: "1.0.0",
  facts: { "/a": { hint: "h" } },
  evidence: { e: { source: "s" } },
};
const PLAIN = { configVersion: "6", packs: { a: pack } };
const LATER = {
  "/graphs": { g: { path: "g" } },
  "/audit": { dir: "d" },
  "/requireReviewed": true,
  "/requireComparableFacts": true,
};

test("the printed schema accepts exactly the configurations that load", async () => {
  const accepts = new Ajv({ strictTypes: false }).compile((await jpack(folderWith(), "packs schema")).json);
  const full = edited(PLAIN, LATER);
  const audits = [{ chain: false }, { signingKey: "/k" }].map((extra) => ["/audit", { dir: "d", ...extra }]);
  const configs = [
    full,
    edited(full, { "/packs/a/facts/a": { hint: "h" } }),
    ...pointersIn(full).flatMap((at) => [undefined, "", "x", {}, []].map((value) => edited(full, { [at]: value }))),
    ...CONFIG_VERSIONS.flatMap((version) =>
      [...Object.entries(LATER), ...audits].map(([at, value]) =>
        edited(PLAIN, { "/configVersion": version, [at]: value }),
      ),
    ),
  ];
  const loads = (config) => readConfig(sourceFromText("jpack.json", JSON.stringify(config))).ok;
  expect(loads(full)).toBe(true);
  expect(configs.filter((config) => accepts(config) !== loads(config))).toEqual([]);
});
