import type { Table } from "../operation.ts";

export const specOperations = {} satisfies Table;
