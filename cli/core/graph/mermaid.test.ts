import { expect, test } from "bun:test";
import { mermaidOf } from "./mermaid.ts";
import { outlineOf } from "./outline.ts";
import { planOf, signedBy } from "./testing/fixtures.ts";

const pictureOf = (changes) => mermaidOf(outlineOf(planOf(changes)));

test("draws the nodes in run order, and what each edge carries", () => {
  expect(pictureOf(signedBy("absent")).split("\n")).toEqual([
    "flowchart LR",
    '  n1["source<br/>pack echo"]',
    '  n2[["end<br/>pack signed"]]',
    '  n1 -->|"/in/answer"| n2',
    '  n1 -.->|"form, else absent"| n2',
    "",
  ]);
});

test("a pointer stays text", () => {
  const picture = pictureOf({ edges: [{ from: "source", to: "end", fact: '/"|<b>`%%{#\nclick' }] });
  expect(picture).toContain('|"/#34;#124;#60;b#62;#96;#37;#37;#123;#35;#63;click"|');
});

test("a pointer cannot be taken for a `direction` statement", () => {
  const picture = pictureOf({ edges: [{ from: "source", to: "end", fact: "/wind direction TB" }] });
  expect(picture).toContain('|"/wind direction#32;TB"|');
});
