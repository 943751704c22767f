import { join, normalize } from "node:path";
import { sanitize } from "../core/diagnostic/text.ts";
import { defineCommand } from "../door/command.ts";
import { flag, text } from "../door/field.ts";
import type { Formats } from "../report/formats.ts";
import { columns, indent, page } from "../report/layout.ts";
import { SETTINGS_PATH, settingsLines } from "../workspace/init/editor.ts";
import { type InitReport, initProject } from "../workspace/init/init.ts";

/** A line that is safe to paste into a shell, whatever the folder is called. */
function changeFolder(directory: string): string[] {
  if (/^\.[\\/]?$/.test(normalize(directory))) return [];
  const path = sanitize(directory.startsWith("-") ? `./${directory}` : directory);
  return [`cd ${/^[\p{L}\p{N}_./-]+$/u.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`}`];
}

const formats: Formats<InitReport> = {
  human({ directory, files, settingsToAdd, next }, view) {
    const shown = (path: string): string => sanitize(join(directory, path));
    const rows = files.map(({ path, purpose, status }) => [
      status === "created" ? view.good(status) : view.warn(status),
      shown(path),
      view.faint(purpose),
    ]);
    const advice = `${shown(SETTINGS_PATH)} is yours and was left alone. For checks as you type, add this to it:`;
    const isJson = files.some(({ path }) => path.endsWith(".pack.json"));
    const table = isJson ? [view.faint("`jpack init --table` writes the same policy as a table of four rows.")] : [];
    return page(columns(rows), settingsToAdd ? [advice, ...indent(settingsLines())] : [], table, [
      view.strong("Next:"),
      ...indent([...changeFolder(directory), ...next].map(view.accent)),
    ]);
  },
};

export const command = defineCommand({
  summary: "Start a small working project, with editor settings. It never overwrites a file.",
  example: "jpack init --table policies",
  writes: ["new-file"],
  input: {
    dir: text({ argv: "[dir]", help: "The folder, which is made if need be (default: this one)" }),
    table: flag({ argv: "--table", help: "Write the policy as a table in Markdown, and its tests as CSV" }),
  },
  run: initProject,
  formats,
});
