import { expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../argv/testing/run.ts";
import { childEnvironment, findProgram, startProgram } from "./program.ts";

function folderOfScripts(scripts) {
  const folder = folderWith(scripts);
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  return folder;
}

const IMPOSTOR = "#!/bin/sh\necho impostor\n";

test.each(["", ".", "bin", "./bin/.."])("the PATH entry %j does not reach into the project", async (entry) => {
  const cwd = folderOfScripts({ tool: IMPOSTOR, "bin/tool": IMPOSTOR, helper: IMPOSTOR, "bin/helper": IMPOSTOR });
  const installed = folderOfScripts({ tool: "#!/usr/bin/env helper\n", helper: "#!/bin/sh\necho genuine\n" });
  const { stdout } = await startProgram("tool", [], { cwd, env: { PATH: `${entry}:${installed}` } });
  expect(stdout).toBe("genuine");
  expect(startProgram("tool", [], { cwd, env: { PATH: entry } })).toBeUndefined();
});

test("a program that is named by its path may lie in the project", async () => {
  const cwd = folderOfScripts({ tool: "#!/bin/sh\necho mine\n" });
  expect((await startProgram("./tool", [], { cwd, env: {} })).stdout).toBe("mine");
});

test("on Windows only whole paths are searched, and children skip the working folder too", () => {
  const system = { windows: true, isProgram: (path) => /git\.cmd$/i.test(path) };
  const env = { Path: ';.;bin;C:bin;\\bin;"C:\\Program Files\\Git"' };
  expect(findProgram("git", env, system)).toBe("C:\\Program Files\\Git\\git.CMD");
  expect(findProgram("git", { Path: "." }, system)).toBeUndefined();
  expect(childEnvironment(env, system)).toEqual({
    PATH: "C:\\Program Files\\Git",
    NoDefaultCurrentDirectoryInExePath: "1",
  });
});
