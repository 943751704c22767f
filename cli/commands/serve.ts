import { presentRefusal, printNotes } from "../argv/present.ts";
import { badArguments, EXIT } from "../core/diagnostic/result.ts";
import { defineCommand } from "../door/command.ts";
import { integer, list, text } from "../door/field.ts";
import { expectLongRun } from "../host/long-running.ts";
import { catchingSignals } from "../host/signals.ts";
import { configField, supportedExtensionsField } from "./fields.ts";

const HOST = "127.0.0.1";
const PORT = 8181;

export const command = defineCommand({
  summary: "Decide over HTTP, with the project's lock and audit trail.",
  example: "jpack serve --port 8181",
  writes: ["audit"],
  input: {
    port: integer({ argv: "--port <port>", help: `The port, or 0 for a free one (default: ${PORT})` }, 0, 65_535),
    host: text({ argv: "--host <address>", help: `Any but loopback needs $JPACK_TOKEN (default: ${HOST})` }),
    // A list, because text reads an empty value as none: an unset shell variable must not turn the trail off.
    auditDir: list({ argv: "--audit-dir <folder>", help: "Keep the audit trail here, and not in the project" }),
    supportedExtensions: supportedExtensionsField,
    config: configField,
  },
  async execute({ host = HOST, port = PORT, supportedExtensions, ...input }, context, invocation) {
    const auditDir = input.auditDir.at(-1);
    if (auditDir === "") return presentRefusal(invocation, badArguments("--audit-dir needs a folder's name").refusal);
    const { startServer } = await import("../serve/server.ts");
    const note = (text: string): void => printNotes(invocation, [text]);
    expectLongRun();
    return catchingSignals(async (signalled) => {
      const server = await startServer(context, { host, port, auditDir, supportedExtensions, note });
      if (!server.ok) return presentRefusal(invocation, server.refusal);
      try {
        invocation.terminal.stdout.write(`listening on ${server.value.origin}\n`);
        await signalled;
      } finally {
        await server.value.drain();
      }
      return EXIT.ok;
    });
  },
});
