import { count, sanitize } from "../../core/diagnostic/text.ts";
import type { ReportOf } from "../../operations/operation.ts";
import type { operation } from "../../operations/records/lock.ts";
import type { Formats } from "../formats.ts";
import { columns, indent, page } from "../layout.ts";

const SHORT_DIGEST = "sha256:".length + 12;

export const formats: Formats<ReportOf<typeof operation>> = {
  human({ entries, configPath, writtenTo }, view) {
    const rows = entries.map(({ kind, id, path, digest }) => [
      kind,
      id,
      sanitize(path),
      view.faint(digest.slice(0, SHORT_DIGEST)),
    ]);
    const headline = `${sanitize(configPath)} and ${count(entries.length, "document")} in ${sanitize(writtenTo)}`;
    return page([`${view.good("locked")} ${headline}`, ...indent(columns(rows))]);
  },
};
