import type { Location } from "../../core/diagnostic/diagnostic.ts";
import { abbreviate } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import { gravestFirst } from "../../operations/author/finding.ts";
import { explanationLines } from "../explanation.ts";
import { nodeLines } from "../graphs/test.ts";
import { viewFor } from "../view.ts";
import { type Finding, failuresOf, type Kind, type Results, type Row, type Suite } from "./results.ts";

/** A finding or a failing row as plain text. Nothing in it is escaped yet. */
export interface Annotation {
  readonly kind: Kind;
  readonly severity: Finding["severity"];
  readonly title: string;
  readonly message: string;
  /** Lines that follow the message. */
  readonly details: readonly string[];
  readonly location: Location | undefined;
}

const PLAIN = viewFor(false);
const WITNESS_LENGTH = 2000;

export function rowAnnotation(row: Row, suite: Suite): Annotation {
  return {
    kind: "failing-row",
    severity: "error",
    title: `${suite.id} > ${abbreviate(row.id)}`,
    message: row.detail ?? "the row failed",
    details: (suite.kind === "graph" ? nodeLines : explanationLines)(row, PLAIN),
    location: row.location ?? suite.location,
  };
}

export function findingAnnotation(finding: Finding, suite?: Suite): Annotation {
  const { kind, severity, message, hint, when, witness, location } = finding;
  const details = [
    ...(when ? [`when ${when}`] : []),
    ...(witness ? [`for example ${abbreviate(stringify(witness), WITNESS_LENGTH)}`] : []),
    ...(hint ? [`hint: ${hint}`] : []),
  ];
  const title = suite ? `${suite.id}: ${kind}` : kind;
  return { kind, severity, title, message, details, location: location ?? suite?.location };
}

/** Errors come first, since services show only the first few. */
export function annotationsOf(results: Results): Annotation[] {
  const { findings, suites } = results;
  return gravestFirst([
    ...findings.map((finding) => findingAnnotation(finding)),
    ...suites.flatMap((suite) => suite.findings.map((finding) => findingAnnotation(finding, suite))),
    ...suites.flatMap((suite) => failuresOf(suite, results).map((row) => rowAnnotation(row, suite))),
  ]);
}
