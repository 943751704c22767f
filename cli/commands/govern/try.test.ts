import { expect, test } from "bun:test";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { fact, factsPack, rule } from "../../core/evaluate/testing/packs.ts";

test("a trial shows a pack's outputs and values, and an unknown output voids the call", async () => {
  const pack = factsPack(
    { inputs: { "arguments.parts": "integer" }, formulas: { each: "100 / arguments.parts" }, outputs: ["each"] },
    {
      outcomes: ["run", "refuse"].map((id) => ({ id, label: id })),
      rules: [rule("few", fact("/arguments/parts", "less-than", "9"), "run")],
    },
  );
  const params = [{ name: "parts", type: "integer", flag: true }];
  const tools = { pay: { description: "Pay", argv: ["echo"], params, pack: "pay", allow: ["run"] } };
  const root = folderWith({
    "packs/pay.pack.json": JSON.stringify(pack),
    "jpack.govern.json": JSON.stringify({ governVersion: "1", tools }),
  });
  const tried = async (parts) =>
    (await jpack(root, ["govern", "try", "pay", "--args", JSON.stringify({ parts }), "--format", "json"])).json;
  expect(await tried(4)).toMatchObject({
    verdict: "SEAL",
    evaluations: [{ outputs: { each: "25" }, values: { each: "25" } }],
  });
  expect((await tried(0)).verdict).toBe("VOID");
});
