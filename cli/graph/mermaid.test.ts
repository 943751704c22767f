import { expect, test } from "bun:test";
import { mermaidOf } from "./mermaid.ts";
import { planOf, signedBy } from "./testing/fixtures.ts";

test("draws the nodes in run order, and what each edge carries", () => {
  expect(mermaidOf(planOf(signedBy("absent"))).split("\n")).toEqual([
    "flowchart LR",
    '  n1["source<br/>pack echo"]',
    '  n2[["end<br/>pack signed"]]',
    '  n1 -->|"/in/answer<br/>evidence form, else absent"| n2',
    "",
  ]);
});

test("a pointer stays text", () => {
  const picture = mermaidOf(planOf({ edges: [{ from: "source", to: "end", fact: '/"|<b>`%%{#\nclick' }] }));
  expect(picture).toContain('|"/#34;#124;#60;b#62;#96;#37;#37;#123;#35;#63;click"|');
});
