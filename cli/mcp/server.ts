import { Server } from "@modelcontextprotocol/server";
import { TOOL } from "../workspace/members.ts";
import { type Connection, callTool, toolNamed } from "./call.ts";
import { getPrompt, listPrompts } from "./prompts/prompts.ts";
import { listResources, readResource, TEMPLATES } from "./resources.ts";

const INSTRUCTIONS = [
  "jpack decides cases with Judgment Packs: reviewed JSON rules that always give the same answer to the same facts.",
  "To decide, call list_packs to see which facts a pack reads, then experimental_evaluate with its id as `pack_id`.",
  'Send only facts that you know, and write amounts as decimal strings such as "42.50". A missing fact is unknown, never false.',
  "Only a disposition of kind `outcome` is a decision. For any other, fetch what `explanation.needs` names or pass the case to the handoff target; never choose an outcome yourself.",
  "Set `rehearsal` when you are only trying something, so that nothing goes on record.",
].join(" ");

/** The SDK may call this twice for one connection, so it has no effect of its own. */
export function makeServer(connection: Connection): Server {
  const capabilities = { tools: {}, prompts: {}, resources: {} };
  const server = new Server({ ...TOOL }, { capabilities, instructions: INSTRUCTIONS });
  server.setRequestHandler("tools/list", async () => {
    const { definitionOf } = await import("./definition.ts");
    const tools = await Promise.all(connection.tools.names.map((name) => toolNamed(connection, name)));
    return { tools: tools.map(definitionOf) };
  });
  server.setRequestHandler("tools/call", ({ params }, request) => callTool(connection, params.name, request));
  server.setRequestHandler("prompts/list", () => ({ prompts: listPrompts() }));
  server.setRequestHandler("prompts/get", ({ params }) => getPrompt(params.name, params.arguments));
  server.setRequestHandler("resources/list", () => ({ resources: listResources(connection) }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: TEMPLATES }));
  server.setRequestHandler("resources/read", ({ params }, request) => readResource(connection, params.uri, request));
  return server;
}
