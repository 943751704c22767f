import { count, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, indent, page } from "../../report/layout.ts";
import { type LockWritten, lockProject } from "../../workspace/lock-report.ts";
import { configField } from "../fields.ts";

const SHORT_DIGEST = "sha256:".length + 12;

const formats: Formats<LockWritten> = {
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

export const command = defineCommand({
  summary: "Pin the configuration, packs and graphs as reviewed, so that no changed one can decide.",
  example: "jpack packs lock",
  writes: ["lock"],
  input: { config: configField },
  run: (_input, context) => lockProject(context),
  formats,
});
