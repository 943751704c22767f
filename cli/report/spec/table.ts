import type { specOperations } from "../../operations/spec/table.ts";
import type { FormatTable } from "../formats.ts";

export const specFormats: FormatTable<typeof specOperations> = {};
