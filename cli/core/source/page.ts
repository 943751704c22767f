import type { Written } from "./written.ts";

/** A table of text. Rows may be shorter or longer than the header. */
export interface Grid {
  readonly header: readonly Written[];
  readonly rows: readonly (readonly Written[])[];
}

/** A heading, and the tables between it and the next one. */
export interface Section {
  readonly heading: Written;
  readonly grids: readonly Grid[];
}

export interface Setting {
  readonly key: Written;
  readonly value: Written;
}

/** What Markdown and a workbook have in common, before any of it has a meaning. */
export interface Page {
  readonly settings: readonly Setting[];
  readonly title?: Written | undefined;
  /** The first paragraph under the title. */
  readonly question?: Written | undefined;
  readonly sections: readonly Section[];
}

/** A page to be written out. Each table starts with its header. */
export interface PageText {
  readonly settings: readonly (readonly [key: string, value: string])[];
  readonly title: string;
  readonly question: string;
  readonly sections: readonly { readonly heading: string; readonly table: readonly (readonly string[])[] }[];
}

/** What marks an output column. */
export const ARROW = /^(?:->|→)\s*/;
