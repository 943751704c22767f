import { presentRefusal } from "../argv/present.ts";
import { defineCommand } from "../door/command.ts";
import { list } from "../door/field.ts";
import { expectLongRun } from "../host/long-running.ts";
import { configField } from "./fields.ts";
import { registry } from "./registry.ts";
export const command = defineCommand({
  summary: "Serve the project to an agent, over MCP on stdin and stdout.",
  example: "jpack mcp --config policies",
  writes: ["audit"],
  input: {
    tools: list({ argv: "--tools <names>", help: "Serve only these tools, as a,b" }),
    config: configField,
  },
  async execute({ tools: lists, config }, _context, invocation) {
    const { terminal } = invocation;
    const [{ serve }, { someTools, toolsOf }] = await Promise.all([
      import("../mcp/serve.ts"),
      import("../mcp/tools.ts"),
    ]);
    const tools = someTools(
      toolsOf(registry),
      lists.flatMap((names) => names.split(",")).map((name) => name.trim()),
    );
    if (!tools.ok) return presentRefusal(invocation, tools.refusal);
    if (process.stdin.isTTY) terminal.stderr.write("jpack mcp: waiting for an MCP client on stdin; Ctrl-D ends it\n");
    expectLongRun();
    const { done, stop } = serve({ tools: tools.value, config }, process.stdin, terminal);
    process.on("SIGINT", stop).on("SIGTERM", stop);
    return done;
  },
});
