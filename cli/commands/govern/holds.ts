import { EXIT } from "../../core/diagnostic/result.ts";
import { abbreviate, quotePath, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { openGoverned } from "../../govern/setup/open.ts";
import { isLive, readHolds, shownHold } from "../../govern/state/hold-file.ts";
import { columns, page } from "../../report/layout.ts";
import { answer } from "../../workspace/workspace.ts";
import { configField } from "../fields.ts";
import { visibleJson } from "./show.ts";

export const command = defineCommand({
  summary: "List the tool calls that are held for a person, approved or rejected.",
  example: "jpack govern holds",
  input: { config: configField },
  run({ config }, context) {
    const project = openGoverned(context, config);
    const listing = project.ok ? readHolds(project.value.folder) : project;
    if (!listing.ok) return listing;
    const { holds, unreadable } = listing.value;
    const notes = unreadable.map((name) => `${quotePath(name)} is damaged, and its call is VOID until it is deleted`);
    return answer({ status: "ok", holds: holds.filter(isLive).map(shownHold) }, EXIT.ok, { notes });
  },
  formats: {
    human({ holds }, view) {
      const rows = holds.map(({ id, state, expiresAt, tool, arguments: given, reason = "" }) => [
        view.strong(id),
        state,
        view.faint(`until ${expiresAt}`),
        sanitize(tool),
        abbreviate(visibleJson(given, false)),
        view.faint(sanitize(reason)),
      ]);
      return page(rows.length > 0 ? columns(rows) : ["No call is held."]);
    },
  },
});
