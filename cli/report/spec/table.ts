import type { specOperations } from "../../operations/spec/table.ts";
import type { FormatTable } from "../formats.ts";

export const specFormats: FormatTable<typeof specOperations> = {
  "spec validate": () => import("./validate.ts"),
  "validate-expectations": () => import("./validate-expectations.ts"),
  "spec schema": () => import("../written.ts"),
  "spec examples": () => import("./examples.ts"),
  "get-example": () => import("./examples.ts"),
  "spec test-conformance": () => import("./test-conformance.ts"),
  "experimental evaluate-corpus": () => import("./evaluate-corpus.ts"),
  types: () => import("./types.ts"),
  version: () => import("./version.ts"),
};
