import { expect, setDefaultTimeout, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { EXECUTABLE, folderWith, REPOSITORY } from "../argv/testing/run.ts";
import { project, ROWS, row } from "../commands/testing/graphs.ts";

setDefaultTimeout(60_000);

test("the manual's inputs and rows work on the example project", async () => {
  const manual = await Bun.file(join(REPOSITORY, "docs/graphs.md")).text();
  const jpack = (args, pattern) =>
    execa(EXECUTABLE, args.split(" "), { cwd: REPOSITORY, input: manual.match(pattern)[1] });
  const folder = folderWith({
    "evidence.json": manual.match(/echo '(.*)' > evidence.json/)[1],
    "rows.csv": manual.match(/```csv\n(.*?)```/s)[1],
  });
  const line = `evaluate-graph vendor-expense --evidence ${join(folder, "evidence.json")} --facts -`;
  const decided = await jpack(line, /<<'END'\n(.*?)\nEND/s);
  const sheet = await jpack(`test-graphs vendor-expense --rows ${join(folder, "rows.csv")}`, /()/);
  expect(sheet.stdout).toEndWith("1 row passed, 0 failed");
  expect(decided.stdout).toStartWith("outcome approve\n");
  const tested = await jpack("test-graphs vendor-expense --rows -", /(\{\s+"graphMatrixVersion".*?)```/s);
  expect(tested.stdout).toEndWith("1 row passed, 0 failed");
});

test("--watch runs again when the rows change", async () => {
  const cwd = project();
  const watcher = execa(EXECUTABLE, ["test-graphs", "--watch"], { cwd, reject: false, timeout: 50_000 });
  const summaries = [];
  for await (const line of watcher) {
    if (!line.includes(" passed, ")) continue;
    if (summaries.push(line) === 2) watcher.kill();
    else writeFileSync(join(cwd, ROWS), JSON.stringify({ cases: [row("wrong", "yes", "no")] }));
  }
  expect(summaries).toEqual(["2 rows passed, 0 failed", "0 rows passed, 1 failed"]);
});
