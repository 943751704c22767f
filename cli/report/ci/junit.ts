import { abbreviate } from "../../core/diagnostic/text.ts";
import { escapeMarkup, visible } from "../escape.ts";
import { type Annotation, findingAnnotation, RowAnnotation } from "./annotations.ts";
import type { PathOf } from "./paths.ts";
import { isFailing, type Results, type RunFinding, type Suite } from "./results.ts";

interface Case {
  readonly name: string;
  readonly failure?: Annotation | undefined;
  readonly skipped?: string;
}

/** One `testsuite`: a pack, a graph, or the project as a whole. */
interface Group {
  readonly name: string;
  readonly errors: readonly Annotation[];
  /** JUnit has no warnings, so these go to the suite's output. */
  readonly remarks: readonly Annotation[];
  readonly suite: Suite | undefined;
}

/** Some readers refuse a report without times. A row takes microseconds, and a fixed time keeps the output the same. */
const TIME = 0;
const MOST_REMEMBERED = 4096;

function attributes(values: Readonly<Record<string, string | number | undefined>>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => ` ${name}="${escapeMarkup(String(value))}"`).join("");
}

function groupOf(name: string, findings: readonly RunFinding[], suite?: Suite): Group {
  const annotations = findings.map((finding) => findingAnnotation(finding, suite));
  const errors = annotations.filter(({ severity }) => severity === "error");
  return { name, errors, remarks: annotations.filter(({ severity }) => severity !== "error"), suite };
}

function counts(groups: readonly Group[]): Record<string, number> {
  const totals = { tests: 0, failures: 0, errors: 0, skipped: 0, time: TIME };
  for (const { errors, suite } of groups) {
    const skipped = suite?.skipped ? 1 : 0;
    totals.tests += errors.length + (suite?.rows.length ?? 0) + skipped;
    totals.failures += errors.length + (suite?.rows.filter(isFailing).length ?? 0);
    totals.skipped += skipped;
  }
  return totals;
}

function* casesOf({ errors, suite }: Group): Generator<Case> {
  for (const failure of errors) yield { name: `${failure.kind}: ${abbreviate(failure.message, 120)}`, failure };
  if (!suite) return;
  for (const row of suite.rows)
    yield { name: row.id, failure: isFailing(row) ? new RowAnnotation(row, suite) : undefined };
  if (suite.skipped) yield { name: "rows", skipped: suite.skipped };
}

/** Numbers a name that comes again, as in two matrices of one pack: a CI view keeps one case of each name. */
function uniqueNames(): (wanted: string) => string {
  const uses = new Map<string, number>();
  return (wanted) => {
    const stem = visible(wanted);
    let name = stem;
    let number = uses.get(stem) ?? 1;
    while (uses.has(name)) name = `${stem} (${++number})`;
    uses.set(name, 1).set(stem, number);
    return name;
  };
}

/** Writes cases with few temporary strings: over many rows, those and not the report would set the peak of memory. */
class CaseWriter {
  private readonly pathOf: PathOf;
  private readonly escapes = new Map<string, string>();

  constructor(pathOf: PathOf) {
    this.pathOf = pathOf;
  }

  /** For the texts that many cases share. */
  private escaped(text: string): string {
    const escaped = this.escapes.get(text) ?? escapeMarkup(text);
    if (this.escapes.size < MOST_REMEMBERED) this.escapes.set(text, escaped);
    return escaped;
  }

  text({ severity, message, location, details }: Annotation): string {
    const place = location
      ? `\nat ${this.escaped(this.pathOf(location.file))}:${location.line}:${location.column}`
      : "";
    const more = details.length > 0 ? `\n${details.map(escapeMarkup).join("\n")}` : "";
    return `${severity}: ${this.escaped(message)}${place}${more}`;
  }

  testCase({ failure, skipped }: Case, name: string, classname: string): string {
    const open = `    <testcase name="${escapeMarkup(name)}" classname="${this.escaped(classname)}" time="${TIME}"`;
    if (skipped) return `${open}><skipped${attributes({ message: skipped })}/></testcase>\n`;
    if (!failure) return `${open}/>\n`;
    const { location, message, kind } = failure;
    const place = location ? ` file="${this.escaped(this.pathOf(location.file))}" line="${location.line}"` : "";
    const why = `<failure message="${this.escaped(message)}" type="${kind}">${this.text(failure)}</failure>`;
    return `${open}${place}>\n      ${why}\n    </testcase>\n`;
  }
}

export function* junit({ command, findings, suites }: Results, pathOf: PathOf): Generator<string> {
  const groups = [
    ...(findings.length > 0 ? [groupOf("project", findings)] : []),
    ...suites.map((suite) => groupOf(`${suite.kind}s.${suite.id}`, suite.findings, suite)),
  ];
  const writer = new CaseWriter(pathOf);
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites${attributes({ name: `jpack ${command}`, ...counts(groups) })}>\n`;
  for (const group of groups) {
    const { name, remarks } = group;
    const unique = uniqueNames();
    yield `  <testsuite${attributes({ name, ...counts([group]) })}>\n`;
    for (const each of casesOf(group)) yield writer.testCase(each, unique(each.name), name);
    const output = remarks.map((remark) => writer.text(remark));
    if (output.length > 0) yield `    <system-out>${output.join("\n\n")}</system-out>\n`;
    yield "  </testsuite>\n";
  }
  yield "</testsuites>\n";
}
