import { count, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { text } from "../../door/field.ts";
import { initGovernor } from "../../govern/init/init.ts";
import { columns, indent, page } from "../../report/layout.ts";

export const command = defineCommand({
  summary: "Set up a governor for the MCP servers that a client already has, with every tool held for a person.",
  example: "jpack govern init --from ../repo/.mcp.json",
  writes: ["new-file"],
  input: { from: text({ argv: "--from <file>", help: "The client's list of servers (default: .mcp.json)" }) },
  run: ({ from = ".mcp.json" }, context) => initGovernor(from, context),
  formats: {
    human: ({ files, tools, leftOut, serve }, view) =>
      page(
        columns(
          tools.map(({ name, server, paths, suggestedTier }) => [
            name,
            view.faint(`from ${sanitize(server)}`),
            paths.length > 0 ? `paths: ${sanitize(paths.join(", "))}` : "",
            suggestedTier === "c2" ? "" : view.faint(`its server suggests the tier ${suggestedTier}`),
          ]),
        ),
        leftOut.map(({ name, reason }) => view.warn(`${sanitize(name)} was left out, as ${reason}`)),
        files.map((path) => `${view.good("created")}  ${path}`),
        [
          `${count(tools.length, "tool")}, each held for a person. Check that every argument that is a path is under \`paths\`.`,
          "Then give the agent this server in place of the others:",
          ...indent([view.accent(sanitize(serve))]),
        ],
      ),
  },
});
