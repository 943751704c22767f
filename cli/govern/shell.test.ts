import { expect, test } from "bun:test";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { folderWith } from "../argv/testing/run.ts";
import { readCommands } from "./shell.ts";

const argvs = (line) => readCommands(line).commands?.map(({ program, words }) => [program, ...words]);

test.each([
  ["", []],
  ["git status # git push", [["git", "status"]]],
  [`g'i't "pu"sh \\-f '' "a b" '$x' "\\$y"`, [["git", "push", "-f", "", "a b", "$x", "$y"]]],
  ["a | b && c || d; e & f\ng |& h", [["a"], ["b"], ["c"], ["d"], ["e"], ["f"], ["g"], ["h"]]],
  ["(a; (b c)) 2>&1 | ! d", undefined],
  ["! (a; (b c)) 2>&1", [["a"], ["b", "c"]]],
  ["git diff HEAD~1 \\\n  '*.ts' x=y", [["git", "diff", "HEAD~1", "*.ts", "x=y"]]],
  ["python3 tool.py", [["python3", "tool.py"]]],
])("%j", (line, commands) => {
  expect(argvs(line)).toEqual(commands);
});

test.each(
  [
    ...["a $(b)", "a `b`", 'a "$(b)"', "a <(b)", "a $x", 'a "$x"', "$x", "a $((1))", "a $'b'", 'a $"b"', "a $[1]"],
    ...["a *", "a ?", "a [b]", "a {b,c}", "a ~", "a ~/b", "a b=~/c", "a =b", "a !(b)", "{ a; }"],
    ...["x=1 a", "x=1", "export x=1", "alias a=b", "printf -v x y", "hash -p b a", "trap b EXIT"],
    ...["eval a", "sh -c a", "/bin/bash -lc a", "a | sh", "BASH.exe x", "source a", ". a", "exec a", "command a"],
    ...["env a", "\\env a", "'sudo' a", "xargs a", "time a", "timeout 1 a", "nohup a", "find . -exec a ';'"],
    ...["python3.12 -c a", "node -e a", "git -c alias.p=push p", "a | python3", "a | node -"],
    ...["uv run a", "docker exec b a", "pnpm dlx a", "git submodule foreach a", "git -c core.pager=a log"],
    ...["a > b", "a >> b", "a < b", "a &> b", "a >& b", "a 2>/dev/null", "(a) > b", "> b", "a <<< b", "a <<E\nb\nE"],
    ...["if a; then b; fi", "for x in a; do b; done", "a() { b; }", "[[ a ]]", "((a))", "coproc a"],
    ...["a 'b", 'a "b', "a &&", "a )", "a\0b", "a\rb", "a\\\nb", "(".repeat(30_000), "a ".repeat(40_000)],
  ].map((line) => [line.slice(0, 40), line]),
)("%j hides something", (_, line) => {
  expect(readCommands(line)).toEqual({ obstacle: expect.any(String) });
});

const PIECES = [
  ...["a", "b", "a", "b", "é", "1", "2", "-", " ", " ", " ", " ", "\t", "\n", "\u00a0"],
  ...["'", '"', "\\", "\\\n", "'a b'", '"a b"', "''", "#", "!", "=", ":", "~", "%", "^", ",", "+", "@"],
  ...[";", "&", "&&", "||", "|", "(", ")", "2>&1", ">&2", "$", "*", "{", "}", "[", "]", "`", ">", "<"],
];

/** With no PATH and no `/` in a line, no program can run: each command that Bash looks for is written down. */
const RECORDER = `
command_not_found_handle() { printf '%s\\0' "$@" > "$RAN/$CASE.$BASHPID"; }
PATH=$RAN/none
CASE=0
while IFS= read -r -d '' line; do
  (eval -- "$line"; wait) < /dev/null > /dev/null 2>&1
  CASE=$((CASE + 1))
done`;

const hasBash = process.platform === "linux" && existsSync("/bin/bash");

test.if(hasBash)(
  "Bash runs no command that was not read, and makes no file",
  () => {
    const pieces = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 12, size: "max" });
    const samples = fc.sample(pieces, {
      seed: Number(process.env.SEED ?? 1),
      numRuns: Number(process.env.RUNS ?? 1500),
    });
    const lines = samples.map((sample) => sample.join("")).filter(argvs);
    const ran = folderWith({});
    const cwd = folderWith({ ab: "" });
    spawnSync("/bin/bash", ["-c", RECORDER], { cwd, env: { RAN: ran }, input: `${lines.join("\0")}\0` });
    const records = readdirSync(ran);
    const unread = records.flatMap((name) => {
      const line = lines[Number.parseInt(name, 10)];
      const argv = readFileSync(join(ran, name), "utf8").split("\0").slice(0, -1);
      return argv.length === 0 || argvs(line).some((read) => Bun.deepEquals(read, argv)) ? [] : { line, argv };
    });
    expect(unread).toEqual([]);
    expect(records.length).toBeGreaterThan(100);
    expect(readdirSync(cwd)).toEqual(["ab"]);
  },
  80_000,
);
