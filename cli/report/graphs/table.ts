import type { graphOperations } from "../../operations/graphs/table.ts";
import type { FormatTable } from "../formats.ts";

export const graphFormats: FormatTable<typeof graphOperations> = {};
