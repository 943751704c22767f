import type { Table } from "../operation.ts";

export const authorOperations = {} satisfies Table;
