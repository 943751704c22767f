// A server on the SDK with something of every kind that can be relayed. It speaks one protocol revision only.
import { inputRequired, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";

export const RICH_TOOLS = ["elicit", "sample", "roots", "log", "touch", "pid", "meta", "hang"];

const QUESTIONS = {
  elicit: inputRequired.elicit({
    message: "Your name?",
    requestedSchema: { type: "object", properties: { name: { type: "string" } } },
  }),
  sample: {
    method: "sampling/createMessage",
    params: { messages: [{ role: "user", content: { type: "text", text: "Hello" } }], maxTokens: 5 },
  },
  roots: { method: "roots/list" },
};

function serverFor(era, scheme) {
  const capabilities = {
    tools: {},
    resources: { subscribe: true, listChanged: true },
    prompts: { listChanged: true },
    completions: {},
    logging: {},
  };
  const server = new Server({ name: "rich", version: "1" }, { capabilities });
  const subscribed = new Set();
  const on = (method, handler) => server.setRequestHandler(method, handler);
  const said = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

  on("tools/list", () => ({ tools: RICH_TOOLS.map((name) => ({ name, inputSchema: { type: "object" } })) }));
  on("tools/call", async ({ params: { name } }, { mcpReq }) => {
    if (name in QUESTIONS) {
      const answer = mcpReq.inputResponses?.question;
      return answer ? said(answer) : inputRequired({ inputRequests: { question: QUESTIONS[name] } });
    }
    if (name === "log") for (const level of ["debug", "error"]) await mcpReq.log(level, `an ${level}`);
    if (name === "touch") {
      for (const uri of [`${scheme}://open`, `${scheme}://other`])
        if (era === "modern" || subscribed.has(uri)) await server.sendResourceUpdated({ uri });
      await server.sendPromptListChanged();
    }
    if (name === "hang") await mcpReq.log("error", "hanging").then(() => new Promise(() => {}));
    return said(name === "meta" ? (mcpReq._meta ?? {}) : process.pid);
  });
  on("resources/list", ({ params }) =>
    params?.cursor
      ? { resources: [{ name: "shared", uri: "shared://both" }] }
      : { resources: [{ name: "open", uri: `${scheme}://open` }], nextCursor: "2" },
  );
  on("resources/templates/list", () => ({
    resourceTemplates: [{ name: "note", uriTemplate: `${scheme}://notes/{id}` }],
  }));
  on("resources/read", ({ params: { uri } }) => ({
    contents: [{ uri, text: `${uri} from ${scheme}` }],
    ...(era === "modern" && { ttlMs: 60_000, cacheScope: "public" }),
  }));
  on("resources/subscribe", ({ params }) => subscribed.add(params.uri) && {});
  on("resources/unsubscribe", ({ params }) => subscribed.delete(params.uri) && {});
  on("prompts/list", () => ({ prompts: [{ name: `${scheme}-greeting`, arguments: [{ name: "who" }] }] }));
  on("prompts/get", ({ params }) => ({
    messages: [{ role: "user", content: { type: "text", text: `Greet ${params.arguments.who}` } }],
  }));
  on("completion/complete", ({ params }) => ({ completion: { values: [`${params.argument.value}da`] } }));
  return server;
}

if (import.meta.main) {
  const [era, scheme = "test"] = process.argv.slice(2);
  if (era === "modern") serveStdio(() => serverFor(era, scheme), { legacy: "reject" });
  else await serverFor(era, scheme).connect(new StdioServerTransport());
}
