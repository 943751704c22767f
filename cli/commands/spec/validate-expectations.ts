import * as v from "valibot";
import { EXIT, ok, type Result } from "../../core/diagnostic/result.ts";
import { sanitize } from "../../core/diagnostic/text.ts";
import { DOCUMENT_BYTES } from "../../core/json/limits.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { readShape } from "../../core/json/shape.ts";
import { stringify } from "../../core/json/stringify.ts";
import { isObject } from "../../core/json/value.ts";
import { checkExpectation, type ExpectationVerdict } from "../../core/matrix/check-expectation.ts";
import { EVALUATED_VERSIONS, NEWEST_VERSION, type SpecVersion } from "../../core/pack/versions.ts";
import { byDoor, type Context, defineCommand } from "../../door/command.ts";
import { document, field, required } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, page } from "../../report/layout.ts";
import { statusMark } from "../../report/rows.ts";
import { type DocumentRef, readDocument } from "../../workspace/documents.ts";
import { answer } from "../../workspace/workspace.ts";

const formats: Formats<ExpectationsReport> = {
  human: ({ results }, view) =>
    page(
      columns(
        results.map((result) =>
          result.status === "valid"
            ? [statusMark("passed", view), `/${result.index}`, sanitize(result.canonical)]
            : [statusMark("mismatch", view), `/${result.index}`, sanitize(result.message)],
        ),
      ),
    ),
};

export interface ExpectationsReport {
  readonly status: "valid" | "invalid";
  readonly experimental: true;
  readonly specVersion: string;
  readonly results: readonly ({ readonly index: number } & ExpectationVerdict)[];
}

const MOST_EXPECTATIONS = 256;
const COUNT = `must be an array of 1 to ${MOST_EXPECTATIONS} dispositions`;

const Written = v.pipe(
  v.unknown(),
  v.check((given) => typeof given === "string" || isObject(given), "must be a disposition, or its JSON text"),
  v.metadata({ type: ["string", "object"] }),
  v.transform((given) => (typeof given === "string" ? given : stringify(given))),
);

const Expectations = v.pipe(v.array(Written, COUNT), v.minLength(1, COUNT), v.maxLength(MOST_EXPECTATIONS, COUNT));
const Version = v.picklist(EVALUATED_VERSIONS);

function readExpectations(context: Context, file: DocumentRef): Result<readonly string[]> {
  const source = readDocument(context, file, DOCUMENT_BYTES);
  if (!source.ok) return source;
  const parsed = readSavedJson(source.value);
  const blame = { source: source.value, code: "INVOCATION-ARGUMENTS", exit: EXIT.malformed } as const;
  return parsed.ok ? readShape(Expectations, parsed.value, blame) : parsed;
}

export const command = defineCommand({
  summary: "Check a JSON array of expected dispositions, and give the canonical text of each.",
  example: "jpack validate-expectations expectations.json",
  tool: {
    name: "experimental_validate_expectations",
    description:
      'Checks dispositions before they go into a matrix as `expectedDisposition`, and touches no file. Each result has the canonical text, or says why the disposition is illegal or why no pack could give it. An outcome is written {"kind":"outcome","outcomeId":"approve","reasons":[],"handoff":{"state":"none"}}.',
    output: { results: v.array(v.looseObject({})) },
  },
  input: {
    file: required<DocumentRef>(document({ argv: "<file>", help: "A JSON array of dispositions, or - for stdin" })),
    version: field<SpecVersion>(
      { argv: "--spec-version <version>", help: `The Core version (default: ${NEWEST_VERSION})` },
      Version,
      Version,
      NEWEST_VERSION,
    ),
    toolVersion: required<SpecVersion>(
      field({ tool: "spec_version", help: "The Core version that the pack declares" }, Version, Version, undefined),
    ),
    expectations: required<readonly string[]>(
      field({ tool: "expectations", help: "The dispositions" }, Expectations, Expectations, undefined),
    ),
  },
  run(input, context) {
    const specVersion = byDoor(context, { argv: input.version, mcp: input.toolVersion });
    const texts = input.file ? readExpectations(context, input.file) : ok(input.expectations);
    if (!texts.ok) return texts;
    const results = texts.value.map((text, index) => ({ index, ...checkExpectation(text, specVersion) }));
    const status = results.every((result) => result.status === "valid") ? "valid" : "invalid";
    const report: ExpectationsReport = { status, experimental: true, specVersion, results };
    return answer(report, status === "valid" ? EXIT.ok : EXIT.failed);
  },
  formats,
});
