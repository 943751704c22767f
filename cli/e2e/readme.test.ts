import { expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";

const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");

test("the README shows real output", async () => {
  const cwd = folderWith();
  for (const name of ["packs", "matrices", "graphs"])
    cpSync(join(REPOSITORY, name), join(cwd, name), { recursive: true });
  const [passing, failing] = read("README.md").matchAll(/```console\n\$ dist\/jpack (.*)\n([\s\S]*?)```\n/g);
  expect((await jpack(cwd, passing[1])).stdout).toBe(passing[2]);
  writeFileSync(join(cwd, "packs/refunds.pack.json"), read("packs/refunds.pack.json").replace('"500"', '"300"'));
  expect((await jpack(cwd, failing[1])).stdout).toBe(failing[2]);
});

test("every link between pages leads to a file, and to a heading in it", () => {
  const anchors = (path) =>
    read(path)
      .match(/^#+ .*/gm)
      .map((line) =>
        line
          .toLowerCase()
          .replace(/^#+ |[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
  const pages = [
    "README.md",
    "CONFORMANCE.md",
    ...readdirSync(join(REPOSITORY, "docs"))
      .filter((name) => name.endsWith(".md"))
      .map((name) => `docs/${name}`),
  ];
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(REPOSITORY, target)) && (!anchor || anchors(target).includes(anchor))
        ? []
        : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
