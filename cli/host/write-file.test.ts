import { expect, test } from "bun:test";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { folderWith } from "../argv/testing/run.ts";
import { replaceFile } from "./write-file.ts";

const READER = 'require("node:fs").openSync("lock", "r"); console.log("open"); setTimeout(() => {}, 300);';

test("a file is replaced though another process is reading it, which Windows allows only afterwards", async () => {
  const cwd = folderWith({ lock: "old" });
  const reader = execa(process.execPath, ["--eval", READER], { cwd });
  await once(reader.stdout, "data");
  replaceFile(join(cwd, "lock"), "new");
  await reader;
  expect([readdirSync(cwd), readFileSync(join(cwd, "lock"), "utf8")]).toEqual([["lock"], "new"]);
}, 60_000);
