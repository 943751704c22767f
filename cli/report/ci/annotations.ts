import type { Location } from "../../core/diagnostic/diagnostic.ts";
import { gravestFirst } from "../../core/diagnostic/finding.ts";
import { abbreviate } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import { explanationLines } from "../explanation.ts";
import { nodeLines } from "../graph-rows.ts";
import { viewFor } from "../view.ts";
import { failuresOf, type Kind, type Results, type Row, type RunFinding, type Suite } from "./results.ts";

/** A finding or a failing row as plain text. Nothing in it is escaped yet. */
export interface Annotation {
  readonly kind: Kind;
  readonly severity: RunFinding["severity"];
  readonly title: string;
  readonly message: string;
  /** Lines that follow the message. */
  readonly details: readonly string[];
  readonly location: Location | undefined;
  /** Says which row or finding this is, in a way that outlasts an edit elsewhere in its file. */
  readonly identity: string;
}

const PLAIN = viewFor(false);
const NO_DETAILS: readonly string[] = [];
const WITNESS_LENGTH = 2000;

/** There may be 200,000 of these, so each part is worked out only if the format reads it. */
export class RowAnnotation implements Annotation {
  readonly kind = "failing-row";
  readonly severity = "error";
  private readonly row: Row;
  private readonly suite: Suite;

  constructor(row: Row, suite: Suite) {
    this.row = row;
    this.suite = suite;
  }

  get title(): string {
    return `${this.suite.id} > ${abbreviate(this.row.id)}`;
  }

  get message(): string {
    return this.row.detail ?? "the row failed";
  }

  get details(): readonly string[] {
    const { row, suite } = this;
    if (suite.kind === "graph") return nodeLines(row, PLAIN);
    return row.explanation || row.warnings ? explanationLines(row, PLAIN) : NO_DETAILS;
  }

  get location(): Location {
    return this.row.location ?? this.suite.location;
  }

  get identity(): string {
    return stringify([this.suite.kind, this.suite.id, this.row.id]);
  }
}

export function findingAnnotation(finding: RunFinding, suite?: Suite): Annotation {
  const { kind, severity, message, hint, when, witness, location, rules } = finding;
  const details = [
    ...(when ? [`when ${when}`] : []),
    ...(witness ? [`for example ${abbreviate(stringify(witness), WITNESS_LENGTH)}`] : []),
    ...(hint ? [`hint: ${hint}`] : []),
  ];
  const title = suite ? `${suite.id}: ${kind}` : kind;
  const identity = stringify([suite?.kind, suite?.id, kind, rules?.length ? rules : message]);
  return { kind, severity, title, message, details, location: location ?? suite?.location, identity };
}

/** Errors come first, since services show only the first few. Each is built when it is asked for. */
export function* annotationsOf(results: Results): Generator<Annotation> {
  const { findings, suites } = results;
  const found = gravestFirst([
    ...findings.map((finding) => findingAnnotation(finding)),
    ...suites.flatMap((suite) => suite.findings.map((finding) => findingAnnotation(finding, suite))),
  ]);
  yield* found.filter(({ severity }) => severity === "error");
  for (const suite of suites) {
    for (const row of failuresOf(suite, results)) yield new RowAnnotation(row, suite);
  }
  yield* found.filter(({ severity }) => severity !== "error");
}

export function countAnnotations(results: Results): number {
  const ofSuite = (suite: Suite): number => suite.findings.length + failuresOf(suite, results).length;
  return results.suites.reduce((total, suite) => total + ofSuite(suite), results.findings.length);
}
