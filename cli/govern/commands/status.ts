import { commandFor } from "../../argv/operation-command.ts";
import { count, sanitize } from "../../core/diagnostic/text.ts";
import { configField } from "../../operations/common-fields.ts";
import { answer, defineOperation } from "../../operations/operation.ts";
import { columns, page } from "../../report/layout.ts";
import { readSetup } from "../setup/setup.ts";
import { withCatalog } from "./process.ts";

const operation = defineOperation({
  summary: "Connect to each governed server now, and show its state and that of every tool.",
  example: "jpack govern status",
  input: { config: configField },
  run({ config }, context) {
    const setup = readSetup(context, config);
    if (!setup.ok) return setup;
    return withCatalog(setup.value, context, (catalog) => {
      const { servers, tools } = catalog.status();
      const whole = servers.every(({ state }) => state === "ONLINE") && tools.every(({ state }) => state === "READY");
      return answer({ status: whole ? "ready" : "degraded", servers, tools });
    });
  },
});

export const command = commandFor(operation, {
  human: ({ servers, tools }, view) =>
    page(
      columns(
        servers.map(({ name, state, source, checkedAt, toolCount, reason }) => [
          view.strong(sanitize(name)),
          state === "ONLINE" ? view.good(state) : view.bad(state),
          sanitize(source),
          view.faint(`checked ${checkedAt}`),
          toolCount === null ? (reason ?? "") : count(toolCount, "tool"),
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
});
