import type { Table } from "../operation.ts";

export const recordOperations = {} satisfies Table;
