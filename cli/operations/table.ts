import { analysisOperations } from "./analysis/table.ts";
import { authorOperations } from "./author/table.ts";
import { graphOperations } from "./graphs/table.ts";
import type { Table } from "./operation.ts";
import { packOperations } from "./packs/table.ts";
import { recordOperations } from "./records/table.ts";
import { specOperations } from "./spec/table.ts";

/** Everything that a user can ask for, under the headings that help shows. argv and MCP are both derived from it. */
export const sections: readonly (readonly [heading: string, table: Table])[] = [
  ["Projects", authorOperations],
  ["Packs", packOperations],
  ["Graphs", graphOperations],
  ["Analysis", analysisOperations],
  ["Records", recordOperations],
  ["Documents and the specification", specOperations],
];

export const operations: Table = Object.fromEntries(sections.flatMap(([, table]) => Object.entries(table)));
