import type { analysisOperations } from "../../operations/analysis/table.ts";
import type { FormatTable } from "../formats.ts";

export const analysisFormats: FormatTable<typeof analysisOperations> = {};
