import { count, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { withCatalog } from "../../govern/process.ts";
import { readSetup } from "../../govern/setup/setup.ts";
import { columns, page } from "../../report/layout.ts";
import { answer } from "../../workspace/workspace.ts";
import { configField } from "../fields.ts";

export const command = defineCommand({
  summary: "Connect to each governed server now, and show its state and that of every tool.",
  example: "jpack govern status",
  input: { config: configField },
  async run({ config }, context) {
    const setup = await readSetup(context, config);
    if (!setup.ok) return setup;
    return withCatalog(setup.value, context, (catalog) => {
      const { servers, tools } = catalog.status();
      const whole = servers.every(({ state }) => state === "ONLINE") && tools.every(({ state }) => state === "READY");
      return answer({ status: whole ? "ready" : "degraded", servers, tools });
    });
  },
  formats: {
    human: ({ servers, tools }, view) =>
      page(
        columns(
          servers.map(({ name, state, source, checkedAt, toolCount, reason, withheld }) => [
            view.strong(sanitize(name)),
            state === "ONLINE" ? view.good(state) : view.bad(state),
            sanitize(source),
            view.faint(`checked ${checkedAt}`),
            toolCount === null ? (reason ?? "") : count(toolCount, "tool"),
            ...(withheld.length > 0 ? [view.warn(`withheld: ${withheld.join(", ")}`)] : []),
          ]),
        ),
        columns(
          tools.map(({ name, state, tier, server }) => [
            name,
            state === "READY" ? view.good(state) : view.warn(state),
            tier,
            view.faint(server === null ? "a command" : `from ${sanitize(server)}`),
          ]),
        ),
      ),
  },
});
