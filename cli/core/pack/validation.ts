import type { Diagnostic } from "../diagnostic/diagnostic.ts";
import type { Json } from "../json/value.ts";
import type { Pack } from "./pack.ts";
import type { SpecVersion } from "./versions.ts";

export const LAYERS = ["carrier", "structural", "semantic"] as const;
export type ValidationLayer = (typeof LAYERS)[number];

export interface ValidationOptions {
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
  /** Present once the semantic layer has passed, even if a required extension is unsupported. */
  readonly pack?: Pack;
}
