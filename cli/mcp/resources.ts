import {
  ProtocolError,
  type ReadResourceResult,
  type Resource,
  ResourceNotFoundError,
  type ResourceTemplateType,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { describeProblem } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { sourceFromText } from "../core/json/source.ts";
import { formatOf, formatOfName, type PackFormat } from "../core/source/format.ts";
import { RPC } from "../protocol/jsonrpc/message.ts";
import { findProject } from "../workspace/open.ts";
import { readArguments } from "./arguments.ts";
import { type Connection, runCommand, toolNamed } from "./call.ts";
import { missingResourceCode } from "./revisions.ts";

/** A workbook is given as Markdown. */
const MIME_TYPES: Readonly<Record<PackFormat, string>> = {
  json: "application/json",
  markdown: "text/markdown",
  xlsx: "text/markdown",
  dmn: "application/xml",
};

/** Each kind is read through its tool, so a resource obeys the same rules. */
const KINDS = [
  { noun: "pack", folder: "packs", tool: "get_pack", argument: "pack_id" },
  { noun: "graph", folder: "graphs", tool: "experimental_get_graph", argument: "graph_id" },
] as const;

export const TEMPLATES: ResourceTemplateType[] = KINDS.map(({ noun, folder }) => ({
  uriTemplate: `jpack://${folder}/{id}`,
  name: noun,
  description: `One of the project's ${folder}, exactly as it is written`,
  mimeType: MIME_TYPES.json,
}));

function servedKinds({ tools }: Connection): (typeof KINDS)[number][] {
  return KINDS.filter(({ tool }) => tools.names.includes(tool));
}

function notFound({ queue: { running } }: Connection, uri: string, message: string): ResourceNotFoundError {
  if (running) running.errorCode = missingResourceCode(running);
  return new ResourceNotFoundError(uri, message);
}

export function listResources(connection: Connection): Resource[] {
  const project = findProject(connection, connection.config);
  if (!project.ok) throw new ProtocolError(RPC.internal, describeProblem(project.refusal));
  return servedKinds(connection).flatMap(({ noun, folder }) =>
    (project.value?.[folder] ?? []).map(({ id, path, description }) => ({
      uri: `jpack://${folder}/${id}`,
      name: id,
      title: `${id} (${noun})`,
      description,
      mimeType: MIME_TYPES[formatOfName(path) ?? "json"],
    })),
  );
}

export async function readResource(
  connection: Connection,
  uri: string,
  request: ServerContext,
): Promise<ReadResourceResult> {
  const [, folder, id = ""] = /^jpack:\/\/([a-z]+)\/(.+)$/.exec(uri) ?? [];
  const kind = servedKinds(connection).find((candidate) => candidate.folder === folder);
  if (kind === undefined) {
    const forms = TEMPLATES.map(({ uriTemplate }) => uriTemplate).join(" or ");
    throw notFound(connection, uri, `there is no resource ${quotePath(uri)} (write ${forms})`);
  }
  const tool = await toolNamed(connection, kind.tool);
  const input = readArguments(tool, { [kind.argument]: id });
  const read = input.ok ? await runCommand(connection, tool, input.value, request) : input;
  if (read.ok) {
    const text = read.value.document ?? "";
    return { contents: [{ uri, mimeType: MIME_TYPES[formatOf(sourceFromText(id, text))], text }] };
  }
  const problem = describeProblem(read.refusal);
  throw read.refusal.code.startsWith("JPS-PROJECT-UNKNOWN-")
    ? notFound(connection, uri, problem)
    : new ProtocolError(RPC.internal, problem);
}
