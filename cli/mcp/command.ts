import type { Command } from "../argv/command.ts";

export const command: Command = {
  summary: "Serve the project to an agent, over MCP on stdin and stdout.",
  example: "JPACK_CONFIG=policies/jpack.json jpack mcp",
  input: {},
  formats: [],
  async execute(_input, { terminal }) {
    const { serve } = await import("./serve.ts");
    if (process.stdin.isTTY) terminal.stderr.write("jpack mcp: waiting for an MCP client on stdin; Ctrl-D ends it\n");
    const { done, stop } = serve(process.stdin, terminal);
    process.on("SIGINT", stop).on("SIGTERM", stop);
    return done;
  },
};
