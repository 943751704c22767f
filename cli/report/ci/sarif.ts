import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { Location } from "../../core/diagnostic/diagnostic.ts";
import { TOOL } from "../../operations/envelope.ts";
import { type Annotation, annotationsOf } from "./annotations.ts";
import { visible } from "./escape.ts";
import type { PathOf } from "./paths.ts";
import { type Results, TITLES } from "./results.ts";

/** SARIF §3.11.5 and §3.11.6: in a message, braces mark placeholders and `[text](target)` is a link. */
function literal(line: string): string {
  const text = visible(line).replace(/[{}]/g, "$&$&");
  return text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text;
}

function messageOf({ title, kind, message, details }: Annotation): { text: string } {
  return { text: [kind === "failing-row" ? `${title}: ${message}` : message, ...details].map(literal).join("\n") };
}

function uriOf(path: string): string {
  if (isAbsolute(path)) return pathToFileURL(path).href;
  return path.toWellFormed().split("/").map(encodeURIComponent).join("/");
}

export function sarif(results: Results, pathOf: PathOf): string {
  const place = ({ file, line, column }: Location): object => ({
    physicalLocation: {
      artifactLocation: { uri: uriOf(pathOf(file)) },
      region: { startLine: line, startColumn: column },
    },
  });
  const annotations = annotationsOf(results);
  const kinds = [...new Set(annotations.map(({ kind }) => kind))];
  const rules = kinds.map((id) => ({ id, shortDescription: { text: TITLES[id] } }));
  const faults = annotations.filter(({ kind }) => kind === "run-failed");
  const run = {
    tool: { driver: { name: TOOL.name, version: TOOL.version, rules } },
    columnKind: "unicodeCodePoints",
    invocations: [
      {
        executionSuccessful: faults.length === 0,
        toolExecutionNotifications: faults.map((fault) => ({ level: "error", message: messageOf(fault) })),
      },
    ],
    results: annotations.map((annotation) => ({
      ruleId: annotation.kind,
      ruleIndex: kinds.indexOf(annotation.kind),
      level: annotation.severity,
      message: messageOf(annotation),
      locations: annotation.location && [place(annotation.location)],
    })),
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}
