import { EXIT } from "../../core/diagnostic/result.ts";
import { count } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { checkSetup } from "../../govern/check.ts";
import { readKeys } from "../../govern/setup/keys.ts";
import { readReviewedSetup } from "../../govern/setup/setup.ts";
import { page } from "../../report/layout.ts";
import { problemLines } from "../../report/problem.ts";
import { answer } from "../../workspace/workspace.ts";
import { configField } from "../fields.ts";

export const command = defineCommand({
  summary: "Validate the governor's setup, and report facts that its packs read but no call can supply.",
  example: "jpack govern check",
  input: { config: configField },
  async run({ config: path }, context) {
    const setup = await readReviewedSetup(context, path);
    if (!setup.ok) return setup;
    const { project, config, tools, hooks } = setup.value;
    const keys = config.http && readKeys(project.folder.root, config.http);
    if (keys && !keys.ok) return keys;
    const { findings, packs } = checkSetup(setup.value, context);
    const valid = findings.every(({ severity }) => severity === "warning");
    const summary = { tools: tools.size, servers: config.mcpServers?.size ?? 0, packs, hooks: hooks.size };
    return answer({ status: valid ? "valid" : "invalid", summary, findings }, valid ? EXIT.ok : EXIT.failed);
  },
  formats: {
    human({ status, summary: { tools, hooks, servers, packs }, findings }, view) {
      const hooked = hooks > 0 ? [count(hooks, "hook")] : [];
      const counts = [count(tools, "tool"), ...hooked, count(servers, "server"), count(packs, "pack")];
      return page(
        findings.flatMap((finding) => problemLines(finding, view, finding.severity)),
        [`${status === "valid" ? view.good(status) : view.bad(status)}: ${counts.join(", ")}`],
      );
    },
  },
});
