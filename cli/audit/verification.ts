export type { Verification } from "./verify.ts";
