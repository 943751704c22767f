import type { graphOperations } from "../../operations/graphs/table.ts";
import type { FormatTable } from "../formats.ts";

export const graphFormats: FormatTable<typeof graphOperations> = {
  "experimental graph test": () => import("./test.ts"),
  "experimental graph list": () => import("./list.ts"),
  "get-graph": async () => ({ formats: {} }),
  "experimental graph evaluate": () => import("./evaluate.ts"),
  "experimental graph validate": () => import("./validate.ts"),
  "experimental graph explain": () => import("./explain.ts"),
  "experimental graph schema": () => import("../written.ts"),
};
