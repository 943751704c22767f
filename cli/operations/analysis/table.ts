import type { Table } from "../operation.ts";

export const analysisOperations = {} satisfies Table;
