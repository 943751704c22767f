import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jpack } from "../../argv/testing/run.ts";
import { item, ordersProject } from "../testing/orders.ts";

const FILES = {
  small: '{"order": {"total": "5"}}',
  large: '{"order": {"total": "7777"}}',
  blank: "{}",
  empty: "",
  passing: item("a", "5"),
  mixed: item("a", "5") + item("b", "7777"),
  broken: `${item("b", "7777")}oops\n`,
};
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

async function gated(args, files = {}) {
  const root = ordersProject({ ...FILES, ...files });
  const run = await jpack(root, ["evaluate", "--pack-id", "orders", ...args.split(" ")]);
  return {
    exit: run.exit,
    stdout: run.stdout,
    stderr: run.stderr,
    read: (name) => readFileSync(join(root, name), "utf8"),
  };
}

test.each([
  ["--facts small --require-outcome accept", 0],
  ["--facts large --require-outcome accept", 1],
  ["--facts large --require-outcome accept,hold", 0],
  ["--facts blank --require-outcome accept,hold", 2],
  ["--facts empty --require-outcome accept", 2],
  ["--facts missing --require-outcome accept", 2],
  ["--require-outcome accept", 2],
  ["--batch passing --require-outcome accept", 0],
  ["--batch mixed --require-outcome accept", 1],
  ["--batch broken --require-outcome accept", 2],
  ["--batch mixed --require-outcome accept --max-items 1", 2],
  ["--batch empty --require-outcome accept", 2],
  ["--batch empty --require-outcome accept --allow-empty", 0],
  ["--batch missing --require-outcome accept --allow-empty", 2],
  ["--batch passing --require-outcome accept --gate-summary nowhere/summary", 2],
  ["--batch passing --require-outcome", 3],
])("%s exits %d in every format", async (args, exit) => {
  expect([(await gated(args)).exit, (await gated(`--format json ${args}`)).exit]).toEqual([exit, exit]);
});

test.each([
  "--require-outcome acept",
  "--require-outcome=",
  "--require-outcome accept,",
  "--require-outcome accept,accept",
  "--require-outcome accept --allow-empty",
  "--require-outcome accept --gate-summary -",
  "--gate-summary summary",
])("%s is refused before anything is decided", async (args) => {
  const { exit, stdout } = await gated(`--facts small --format json ${args}`);
  expect([exit, JSON.parse(stdout).diagnostics[0].code]).toEqual([2, "JPS-INVOCATION-REQUIRE-OUTCOME"]);
});

test.each(["--facts large", "--facts large --format json", "--batch mixed --format csv"])(
  "stdout of %s is unaffected",
  async (args) => expect((await gated(`${args} --require-outcome accept`)).stdout).toBe((await gated(args)).stdout),
);

test("the summary of a batch replaces an earlier one, and holds no fact", async () => {
  const { stderr, read } = await gated("--batch broken --format json --require-outcome accept --gate-summary out", {
    out: "stale",
  });
  expect(JSON.parse(read("out"))).toEqual({
    gateSummaryVersion: "1",
    command: "experimental evaluate",
    verdict: "error",
    exitCode: 2,
    runExitCode: 1,
    allowedOutcomes: ["accept"],
    packId: "https://example.com/packs/orders",
    packVersion: "1.0.0",
    items: 2,
    decisions: 1,
    inputs: [
      { covers: "pack", packIdRef: "orders", sha256: sha256(read("orders.json")) },
      { covers: "batch", path: "broken", sha256: sha256(FILES.broken), readToEnd: true },
    ],
    failing: [
      { line: 1, id: "b", kind: "outcome", outcomeId: "hold" },
      { line: 2, kind: "error", exitCode: 3 },
    ],
  });
  expect(stderr).toBe(
    "gate: line 1 (`b`) is the outcome `hold`\ngate: line 2 is refused (exit 3)\ngate: error: 2 of 2 results not `accept`\n",
  );
});

test("the summary covers a single case's files, and only a batch that was read to its end", async () => {
  const inputsOf = async (args) =>
    JSON.parse((await gated(`${args} --require-outcome accept --gate-summary out`)).read("out")).inputs.slice(1);
  expect(await inputsOf("--facts small --evidence blank")).toEqual([
    { covers: "facts", path: "small", sha256: sha256(FILES.small) },
    { covers: "evidence", path: "blank", sha256: sha256(FILES.blank) },
  ]);
  expect(await inputsOf("--batch mixed --max-items 1")).toEqual([{ covers: "batch", path: "mixed", readToEnd: false }]);
});

test.each(["passing", "orders.json", "jpack.json"])("the summary never replaces %s", async (name) => {
  const { exit, read } = await gated(`--batch passing --require-outcome accept --gate-summary ${name}`);
  expect([exit, read(name).includes("verdict")]).toEqual([2, false]);
});

test("the summary replaces a file of its name, but not a spreadsheet", async () => {
  const run = (name) => gated(`--batch passing --require-outcome accept --gate-summary ${name}`, { [name]: "old" });
  const [report, matrix] = [await run("gate.json"), await run("orders.matrix.csv")];
  expect([report.exit, JSON.parse(report.read("gate.json")).verdict]).toEqual([0, "pass"]);
  expect([matrix.exit, matrix.read("orders.matrix.csv")]).toEqual([2, "old"]);
});

test("stderr names twenty items", async () => {
  const { stderr } = await gated("--batch many --require-outcome accept", { many: item("b", "7777").repeat(25) });
  expect(stderr.split("\n").slice(19)).toEqual([
    "gate: line 20 (`b`) is the outcome `hold`",
    "gate: and 5 more items",
    "gate: fail: 25 of 25 results not `accept`",
    "",
  ]);
});
