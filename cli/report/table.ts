import { analysisFormats } from "./analysis/table.ts";
import { authorFormats } from "./author/table.ts";
import type { Formats } from "./formats.ts";
import { graphFormats } from "./graphs/table.ts";
import { packFormats } from "./packs/table.ts";
import { recordFormats } from "./records/table.ts";
import { specFormats } from "./spec/table.ts";

/** The renderers of every operation, by its long name. */
export const formatTable: Readonly<Record<string, () => Promise<{ readonly formats: Formats<never> }>>> = {
  ...authorFormats,
  ...packFormats,
  ...graphFormats,
  ...analysisFormats,
  ...recordFormats,
  ...specFormats,
};
