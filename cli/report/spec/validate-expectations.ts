import { sanitize } from "../../core/diagnostic/text.ts";
import type { ExpectationsReport } from "../../operations/spec/validate-expectations.ts";
import type { Formats } from "../formats.ts";
import { columns, page } from "../layout.ts";
import { statusMark } from "../rows.ts";

export const formats: Formats<ExpectationsReport> = {
  human: ({ results }, view) =>
    page(
      columns(
        results.map((result) =>
          result.status === "valid"
            ? [statusMark("passed", view), `/${result.index}`, sanitize(result.canonical)]
            : [statusMark("mismatch", view), `/${result.index}`, sanitize(result.message)],
        ),
      ),
    ),
};
