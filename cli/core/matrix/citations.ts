import * as v from "valibot";
import { ExactNumber } from "../json/exact-number.ts";
import { closed } from "../json/shape.ts";
import { byteLength } from "../json/source.ts";

const SESSION_ID_BYTES = 1024;
const CALL_INDEX = "must be a whole number from 0 to 2^53-1";

export const Citations = v.array(
  closed({
    sessionId: v.pipe(
      v.string(),
      v.nonEmpty("must not be empty"),
      v.check((id) => byteLength(id) <= SESSION_ID_BYTES, `must be at most ${SESSION_ID_BYTES} bytes`),
    ),
    callIndex: v.pipe(
      v.unknown(),
      v.metadata({ type: "integer", minimum: 0 }),
      v.transform((index) => (index instanceof ExactNumber && index.text === "-0" ? 0 : index)),
      v.number(CALL_INDEX),
      v.safeInteger(CALL_INDEX),
      v.minValue(0, CALL_INDEX),
    ),
    signature: v.pipe(v.string(), v.regex(/^[0-9a-f]{128}$/, "must be 128 lower-case hex digits")),
  }),
);

export type Citation = v.InferOutput<typeof Citations>[number];
