import type { Table } from "../operation.ts";

export const graphOperations = {} satisfies Table;
