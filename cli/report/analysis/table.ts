import type { analysisOperations } from "../../operations/analysis/table.ts";
import type { FormatTable } from "../formats.ts";

export const analysisFormats: FormatTable<typeof analysisOperations> = {
  analyze: () => import("./analyze.ts"),
  "experimental compare": () => import("./compare.ts"),
  "packs suggest": () => import("./suggest.ts"),
};
