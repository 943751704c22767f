import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPOSITORY } from "../argv/testing/run.ts";
import { follow } from "./testing/walkthrough.ts";

const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");

test("the README shows real output", async () => {
  expect((await follow(read("README.md"))).text).toBe(read("README.md"));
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
