import type { packOperations } from "../../operations/packs/table.ts";
import type { FormatTable } from "../formats.ts";

export const packFormats: FormatTable<typeof packOperations> = {
  "packs test": () => import("./test.ts"),
  "packs list": () => import("./list.ts"),
  "get-pack": async () => ({ formats: {} }),
  "experimental evaluate": () => import("./evaluate.ts"),
  "packs validate": () => import("./validate.ts"),
  "packs lint": () => import("./lint.ts"),
  "packs schema": () => import("../written.ts"),
};
