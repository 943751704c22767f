import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { Location } from "../../core/diagnostic/diagnostic.ts";
import { count, grouped } from "../../core/diagnostic/text.ts";
import { byteLength } from "../../core/json/source.ts";
import { stringifyInPieces } from "../../core/json/stringify.ts";
import { digestOf } from "../../host/digest.ts";
import { TOOL } from "../../workspace/members.ts";
import { CONFIG_NAME } from "../../workspace/open.ts";
import { visible } from "../escape.ts";
import { type Annotation, annotationsOf, countAnnotations } from "./annotations.ts";
import type { PathOf } from "./paths.ts";
import { KINDS, type Kind, type Results } from "./results.ts";

/** GitHub's code scanning rejects a run with more results than this. */
const MOST_RESULTS = 25_000;
/** It also rejects a file that gzips to over 10 MB. What repeats shrinks to little, so only the rest is counted. */
const MOST_VARYING_BYTES = 8_000_000;
const FINGERPRINT_DIGITS = 16;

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

function ruleOf(id: Kind): object {
  const { title, help } = KINDS[id];
  return { id, shortDescription: { text: title }, fullDescription: { text: `${title}.` }, help: { text: help } };
}

/** Code scanning follows an alert from commit to commit by this one key. The number tells equals apart. */
function fingerprints(): (identity: string) => string {
  const encoder = new TextEncoder();
  const uses = new Map<string, number>();
  return (identity) => {
    const hash = digestOf(encoder.encode(identity)).slice(-FINGERPRINT_DIGITS);
    const number = (uses.get(hash) ?? 0) + 1;
    uses.set(hash, number);
    return `${hash}:${number}`;
  };
}

export function* sarif(results: Results, pathOf: PathOf): Generator<string> {
  // Code scanning rejects a result without a place, so a fault of the whole run stands at the project's first file.
  const home: Location = results.suites[0]?.location ?? { file: CONFIG_NAME, line: 1, column: 1 };
  const fingerprintOf = fingerprints();
  const kinds: Kind[] = [];
  const entries: object[] = [];
  const notifications: { level: "error" | "warning"; message: { text: string } }[] = [];
  let bytes = 0;
  for (const annotation of annotationsOf(results)) {
    const { kind, severity, identity } = annotation;
    const { file, line, column, end } = annotation.location ?? home;
    const message = messageOf(annotation);
    bytes += byteLength(message.text) + FINGERPRINT_DIGITS;
    if (entries.length === MOST_RESULTS || (bytes > MOST_VARYING_BYTES && entries.length > 0)) break;
    if (!kinds.includes(kind)) kinds.push(kind);
    if (kind === "run-failed") notifications.push({ level: "error", message });
    const artifactLocation = { uri: uriOf(pathOf(file)) };
    const region = { startLine: line, startColumn: column, endLine: end?.line, endColumn: end?.column };
    entries.push({
      ruleId: kind,
      ruleIndex: kinds.indexOf(kind),
      level: severity,
      message,
      locations: [{ physicalLocation: { artifactLocation, region } }],
      partialFingerprints: { primaryLocationLineHash: fingerprintOf(identity) },
    });
  }
  const executionSuccessful = notifications.length === 0;
  const total = countAnnotations(results);
  if (total > entries.length) {
    const omitted = `${grouped(total - entries.length)} of ${count(total, "result")} were left out`;
    const text = `${omitted}, to stay within the limits of GitHub's code scanning. --format json has them all.`;
    notifications.push({ level: "warning", message: { text } });
  }
  const run = {
    tool: { driver: { name: TOOL.name, version: TOOL.version, rules: kinds.map(ruleOf) } },
    columnKind: "unicodeCodePoints",
    invocations: [{ executionSuccessful, toolExecutionNotifications: notifications }],
    results: entries,
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  yield* stringifyInPieces(log, { indent: true });
  yield "\n";
}
