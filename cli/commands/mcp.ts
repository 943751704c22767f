import { defineCommand } from "../door/command.ts";
import { registry } from "./registry.ts";
export const command = defineCommand({
  summary: "Serve the project to an agent, over MCP on stdin and stdout.",
  example: "JPACK_CONFIG=policies/jpack.json jpack mcp",
  input: {},
  async execute(_input, _context, { terminal }) {
    const { serve } = await import("../mcp/serve.ts");
    if (process.stdin.isTTY) terminal.stderr.write("jpack mcp: waiting for an MCP client on stdin; Ctrl-D ends it\n");
    const { done, stop } = serve(registry, process.stdin, terminal);
    process.on("SIGINT", stop).on("SIGTERM", stop);
    return done;
  },
});
