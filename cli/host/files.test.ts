import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { folderWith } from "../argv/testing/run.ts";
import { filesInMemory, folderAt } from "./files.ts";
import { openCommit } from "./git.ts";
import { committed } from "./testing/git.ts";

setDefaultTimeout(60_000);

const CONTENTS = { "a.txt": "one", "packs/b.txt": "two", "packs/deep/c.txt": "three" };

const FORMS = {
  disk: () => folderAt(folderWith(CONTENTS), "."),
  git: async () => (await openCommit(committed(CONTENTS).root, "HEAD", {})).value.filesIn("."),
  memory: () => filesInMemory(new Map(Object.entries(CONTENTS).map(([path, text]) => [path, Buffer.from(text)]))),
};

describe.each(Object.keys(FORMS))("files on %s", (form) => {
  test("a file is read by any spelling of its path, up to the limit", async () => {
    const files = await FORMS[form]();
    expect(Buffer.from(files.read("./packs/deep/../b.txt", 3).value.bytes).toString()).toBe("two");
    expect(files.read("packs/b.txt", 2).refusal.code).toBe("JPS-RESOURCE-INPUT-BYTE-LIMIT");
  });

  test("a folder and a missing file cannot be read, and nothing outside can be named", async () => {
    const files = await FORMS[form]();
    const codes = ["packs", "nope", "../a.txt", "/a.txt"].map((path) => files.read(path, 9).refusal.code);
    expect(codes).toEqual(["JPS-INPUT-READ", "JPS-INPUT-READ", "JPS-PROJECT-PATH", "JPS-PROJECT-PATH"]);
    expect(["a.txt", "../a.txt"].map(files.escapes)).toEqual([false, true]);
  });

  test("files and folders are listed, and exist", async () => {
    const files = await FORMS[form]();
    expect([files.list(".").value, files.list("packs").value]).toEqual([
      ["a.txt", "packs"],
      ["b.txt", "deep"],
    ]);
    expect(files.list("nope").ok).toBe(false);
    expect(["a.txt", "packs/deep", "pack", "a.txt/b"].map(files.exists)).toEqual([true, true, false, false]);
  });
});
