import { visible } from "../escape.ts";
import { type Annotation, annotationsOf, countAnnotations } from "./annotations.ts";
import type { PathOf } from "./paths.ts";
import { describeTotals, type Results, totalsOf } from "./results.ts";

const COMMANDS = { error: "error", warning: "warning", note: "notice" } as const;
/** GitHub pins ten of each level to the code, and the rest only lengthen the log. */
const MOST_SHOWN = 200;

function data(text: string): string {
  return visible(text).replaceAll("%", "%25");
}

function property(text: string): string {
  return data(text).replaceAll(":", "%3A").replaceAll(",", "%2C");
}

function workflowCommand({ severity, title, message, details, location }: Annotation, pathOf: PathOf): string {
  const place = location ? `file=${property(pathOf(location.file))},line=${location.line},col=${location.column},` : "";
  return `::${COMMANDS[severity]} ${place}title=${property(title)}::${[message, ...details].map(data).join("%0A")}`;
}

/** Users' text stands only inside our own commands, where the runner looks for no other. */
export function* github(results: Results, pathOf: PathOf): Generator<string> {
  const { command, passed, suites, findings } = results;
  let shown = 0;
  for (const annotation of annotationsOf(results)) {
    yield `${workflowCommand(annotation, pathOf)}\n`;
    if (++shown === MOST_SHOWN) break;
  }
  const rest = countAnnotations(results) - shown;
  if (rest > 0) yield `and ${rest} more; see them all with --format json\n`;
  yield `jpack ${command} ${passed ? "passed" : "failed"}: ${describeTotals(totalsOf(suites, findings))}\n`;
}
