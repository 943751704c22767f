import type { Diagnostic } from "../diagnostic/diagnostic.ts";
import type { FormulaLanguage } from "../formula/extension.ts";
import type { Locator } from "../json/locate.ts";
import type { Json } from "../json/value.ts";
import type { Pack } from "./pack.ts";
import type { SpecVersion } from "./versions.ts";

export const LAYERS = ["carrier", "structural", "semantic"] as const;
export type ValidationLayer = (typeof LAYERS)[number];

/** A source as a pack document, or what keeps it from being one. */
export type PackReading =
  | {
      readonly document: Json;
      /** Finds the place in the source from which a part of the document comes. */
      readonly locate: Locator;
      /** Adds what only the source knows to the pack, once that is valid. */
      readonly finish?: (pack: Pack) => Pack;
      /** What the source uses and jpack lacks. The document then stands in for it only in analysis. */
      readonly lacks?: readonly Diagnostic[];
    }
  | { readonly diagnostics: readonly Diagnostic[] };

export interface ValidationOptions {
  /** Without it, a pack that uses `jpack.facts` is unsupported. */
  readonly language?: FormulaLanguage | undefined;
  readonly through?: ValidationLayer;
  readonly supportedExtensions?: readonly string[];
  /** A conformance suite's version, which the document must declare. */
  readonly suiteVersion?: SpecVersion;
}

export interface Validation {
  readonly status: "valid" | "invalid" | "unsupported";
  /** As the document declares it, once that has been read. */
  readonly specVersion?: string;
  readonly layers: readonly { readonly name: ValidationLayer; readonly status: "passed" | "failed" }[];
  readonly extensions: Readonly<Record<"required" | "supported" | "unsupported", readonly string[]>>;
  readonly diagnostics: readonly Diagnostic[];
  readonly diagnosticsTruncated: boolean;
  /** Present once the carrier layer has passed. */
  readonly document?: Json;
  /** Present once the semantic layer has passed, even if a required extension is unsupported, unless that is `jpack.facts`. */
  readonly pack?: Pack;
}
