import { describeLocation, type Location } from "../../core/diagnostic/diagnostic.ts";
import { abbreviate } from "../../core/diagnostic/text.ts";
import { type Annotation, findingAnnotation, rowAnnotation } from "./annotations.ts";
import { escapeMarkup } from "./escape.ts";
import type { PathOf } from "./paths.ts";
import { type Finding, isFailing, type Results, type Suite } from "./results.ts";

interface Case {
  readonly name: string;
  readonly failure?: Annotation | undefined;
  readonly skipped?: string;
}

interface Group {
  readonly name: string;
  readonly cases: readonly Case[];
  /** JUnit has no warnings, so these go to the suite's output. */
  readonly remarks: readonly Annotation[];
}

function attributes(values: Readonly<Record<string, string | number | undefined>>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => ` ${name}="${escapeMarkup(String(value))}"`).join("");
}

function counts(cases: readonly Case[]): Record<string, number> {
  const failures = cases.filter(({ failure }) => failure).length;
  return { tests: cases.length, failures, errors: 0, skipped: cases.filter(({ skipped }) => skipped).length };
}

function groupOf(name: string, findings: readonly Finding[], suite?: Suite): Group {
  const remarks = findings.map((finding) => findingAnnotation(finding, suite));
  const errors = remarks.filter(({ severity }) => severity === "error");
  const cases: Case[] = [
    ...errors.map((failure) => ({ name: `${failure.kind}: ${abbreviate(failure.message, 120)}`, failure })),
    ...(suite?.rows.map((row) => ({ name: row.id, failure: isFailing(row) ? rowAnnotation(row, suite) : undefined })) ??
      []),
    ...(suite?.skipped ? [{ name: "rows", skipped: suite.skipped }] : []),
  ];
  return { name, cases, remarks: remarks.filter(({ severity }) => severity !== "error") };
}

export function junit({ command, findings, suites }: Results, pathOf: PathOf): string {
  const placed = (location: Location): Location => ({ ...location, file: pathOf(location.file) });
  const text = ({ severity, message, location, details }: Annotation): string =>
    [`${severity}: ${message}`, ...(location ? [`at ${describeLocation(placed(location))}`] : []), ...details]
      .map(escapeMarkup)
      .join("\n");

  function testCase({ name, failure, skipped }: Case, classname: string): string {
    const { file, line } = failure?.location ? placed(failure.location) : {};
    const open = `    <testcase${attributes({ name, classname, file, line })}`;
    if (skipped) return `${open}><skipped${attributes({ message: skipped })}/></testcase>`;
    if (!failure) return `${open}/>`;
    const why = attributes({ message: failure.message, type: failure.kind });
    return `${open}>\n      <failure${why}>${text(failure)}</failure>\n    </testcase>`;
  }

  const groups = [
    ...(findings.length > 0 ? [groupOf("project", findings)] : []),
    ...suites.map((suite) => groupOf(`${suite.kind}s.${suite.id}`, suite.findings, suite)),
  ];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: `jpack ${command}`, ...counts(groups.flatMap(({ cases }) => cases)) })}>`,
    ...groups.flatMap(({ name, cases, remarks }) => [
      `  <testsuite${attributes({ name, ...counts(cases) })}>`,
      ...cases.map((each) => testCase(each, name)),
      ...(remarks.length > 0 ? [`    <system-out>${remarks.map(text).join("\n\n")}</system-out>`] : []),
      "  </testsuite>",
    ]),
    "</testsuites>\n",
  ].join("\n");
}
