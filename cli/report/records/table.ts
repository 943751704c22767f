import type { recordOperations } from "../../operations/records/table.ts";
import type { FormatTable } from "../formats.ts";

export const recordFormats: FormatTable<typeof recordOperations> = {};
