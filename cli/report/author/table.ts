import type { authorOperations } from "../../operations/author/table.ts";
import type { FormatTable } from "../formats.ts";

export const authorFormats: FormatTable<typeof authorOperations> = {
  init: () => import("./init.ts"),
  check: () => import("./check.ts"),
};
