import * as v from "valibot";
import { closed, Digest } from "../core/json/shape.ts";

export const BINDING_BYTES = 1024;

/** A digest of the caller's own, such as that of the job that asked, kept in the record as it was given. */
export const Binding = closed({
  kind: v.pipe(v.string(), v.regex(/^[a-z0-9._/-]{1,128}$/, "must be 1 to 128 of a-z, 0-9, `.`, `_`, `/` and `-`")),
  digest: Digest,
});

export type Binding = v.InferOutput<typeof Binding>;
