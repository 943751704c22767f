import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jpack } from "../argv/testing/run.ts";
import { fact } from "../core/evaluate/testing/packs.ts";
import { page } from "../core/source/testing/pages.ts";
import { MATRIX, matrix, PACK, pack, project, rule, withRules } from "./testing/author.ts";
import { config } from "./testing/graphs.ts";

async function findings(files, kind) {
  const { exit, json } = await jpack(project(files), "check --format json");
  expect(exit).toBe(0);
  return json.packs.flatMap((each) => each.findings).filter((finding) => finding.kind === kind);
}

test.each([
  ["/items/*/state", 1],
  ["/items[*]/state", 1],
  ["/**", 1],
  ["/a*b", 0],
])("the path %s gives %d warning", async (path, warnings) => {
  const files = { [PACK]: withRules(rule("starred", fact(path, "equals", "lost"))) };
  expect(await findings(files, "wildcard-path")).toHaveLength(warnings);
});

test("sets of one id are held to the same members, in any order", async () => {
  const having = (...values) => ({ ...pack, valueSets: [{ id: "eu", entries: values.map((value) => ({ value })) }] });
  const files = (...values) => ({
    [PACK]: having("FR", "DE"),
    "packs/other.pack.json": having(...values),
    "matrices/other.matrix.json": matrix(),
  });
  expect(await findings(files("DE", "FR"), "differing-set")).toEqual([]);
  const [{ message }] = await findings(files("DE", "GB"), "differing-set");
  expect(message).toEndWith('only `other` has "GB" and only `echo` has "FR"');
});

test("so are the lists that tables name", async () => {
  const having = (id, list) => ({
    [`packs/${id}.pack.md`]: page({
      Inputs: ["Input|Type", "from|text"],
      Formulas: ["Name|Formula", `eu|${list}`],
      "Decision (first)": ["from|-> outcome", "eu|inside", "-|outside"],
    }),
    [`matrices/${id}.matrix.csv`]: "from,expect\nDE,inside\n",
  });
  const files = { ...having("one", '["DE", "GB"]'), ...having("two", '["DE"]') };
  expect(await findings(files, "differing-set")).toMatchObject([
    { message: expect.stringContaining('only `one` has "GB"'), location: { file: "packs/two.pack.md" } },
  ]);
});

test.each([
  "packs/#echo.pack.json#",
  `${PACK}.swp`,
  `${PACK}.save.1`,
  `${PACK}___jb_tmp___`,
  `${MATRIX}\uf03aZone.Identifier`,
  `${MATRIX}.tmp`,
])("%s is not a stray file", async (name) => {
  expect((await jpack(project({ [name]: "" }), "check")).exit).toBe(0);
});

test("a locked file that differs only in its line endings is not to be locked again", async () => {
  const cwd = project(config({ packs: { echo: { path: PACK, matrix: MATRIX } } }));
  await jpack(cwd, "packs lock");
  writeFileSync(join(cwd, PACK), readFileSync(join(cwd, PACK), "utf8").replaceAll("\n", "\r\n"));
  for (const command of ["packs verify", "check", "evaluate --pack-id echo --facts -"]) {
    const { stdout, stderr } = await jpack(cwd, command, { stdin: "{}" });
    expect(stdout + stderr).toContain(".gitattributes");
    expect(stdout + stderr).not.toContain("packs lock");
  }
});
