import * as v from "valibot";
import { count, listed, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { field, integer, list, text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { andMore, columns, indent, page } from "../../report/layout.ts";
import type { View } from "../../report/view.ts";
import type { DocumentRef } from "../../workspace/documents.ts";
import { type TrailReport, verifyChosenTrail } from "../../workspace/trail.ts";
import { trailFields } from "../fields.ts";

const MOST_SHOWN = 20;

function headline({ status, trailPath, lines, coverage }: TrailReport, view: View): string {
  const paint = { valid: view.good, segmented: view.warn, invalid: view.bad }[status];
  const kinds = [
    [coverage.chained, "chained"],
    [coverage.legacyPrefix + coverage.unchained, "unchained but sealed by a later record"],
    [coverage.uncovered, "unchained"],
    [coverage.damaged, "damaged"],
  ] as const;
  const parts = kinds.filter(([amount]) => amount > 0);
  const told = parts.map(([amount, kind]) => (parts.length > 1 ? count(amount, kind, kind) : kind));
  return `${paint(`${status}:`)} ${sanitize(trailPath)} has ${count(lines, "line")}${lines > 0 ? ` (${listed(told)})` : ""}`;
}

function signatureLines({ signatures, coverage }: TrailReport, view: View): string[] {
  if (!signatures) return [];
  const { signedRecords, unsignedRecords } = coverage;
  const unsigned = unsignedRecords > 0 ? `, ${view.warn(count(unsignedRecords, "unsigned", "unsigned"))}` : "";
  const unreadable = signatures.unreadable > 0 ? `, ${count(signatures.unreadable, "unreadable signature")}` : "";
  return [
    `${count(signedRecords, "record")} signed${unsigned}${unreadable}; the key in force is ${signatures.keyInForce}`,
  ];
}

function advice({ findings, lines, snapshotBetweenWrites }: TrailReport): string[] {
  const torn = findings.some(({ name, line }) => line === lines && /^(?:incomplete-last|damaged)-line$/.test(name));
  if (!torn) return [];
  const doubt = snapshotBetweenWrites ? [] : ["The trail could not be locked, so a write may have been under way."];
  return [...doubt, "`jpack audit repair` keeps the last line and marks the gap."];
}

const formats: Formats<TrailReport> = {
  human(report, view) {
    const findings = report.findings.slice(0, MOST_SHOWN);
    const gaps = report.discontinuities.slice(0, MOST_SHOWN);
    const faults = [
      ...signatureLines(report, view),
      ...columns(findings.map(({ name, line, detail }) => [`line ${line}`, view.bad(name), detail])),
      ...andMore(report.findingsTotal, findings.length),
      ...gaps.map(
        ({ line, damagedLine }) => `line ${damagedLine} was torn or damaged; the chain goes on at line ${line}`,
      ),
      ...andMore(report.discontinuitiesTotal, gaps.length),
    ];
    const claims = [
      ...report.establishes.map((claim) => `shows that ${claim}`),
      ...report.doesNotEstablish.map((claim) => view.faint(`does not show ${claim}`)),
    ];
    return page(
      [headline(report, view), ...indent(report.status === "invalid" ? faults : [...faults, ...claims])],
      advice(report),
    );
  },
};

const expectField = field<readonly DocumentRef[]>(
  {
    argv: "--expect <file>",
    tool: "expect",
    help: "Checkpoints that `jpack audit checkpoint` printed",
    toolHelp: "Checkpoints that were kept elsewhere, one JSON object a line",
  },
  v.array(
    v.pipe(
      v.string(),
      v.transform((path) => ({ path })),
    ),
  ),
  v.pipe(
    v.string(),
    v.transform((text) => [{ name: "expect", text }]),
  ),
  [],
);

const Base64 = v.pipe(
  v.string(),
  // Decoding passes over what it does not understand, so the text must be just what its bytes encode to.
  v.check((text) => Buffer.from(text, "base64").toString("base64") === text, "must be padded base64"),
  v.transform((text): Uint8Array => Buffer.from(text, "base64")),
);

export const command = defineCommand({
  summary: "Check the audit trail's hash chain and signatures, and hold it to checkpoints kept elsewhere.",
  example: "jpack audit verify --public-key decisions.pub --expect checkpoints.jsonl",
  tool: {
    name: "experimental_verify_audit",
    description:
      "Checks the hash chain of the project's audit trail, or of one given as `trail_base64`. `invalid` with `findings` is a normal result. Only checkpoints in `expect` can show that a trail was not cut short or rewritten, and signatures are not checked.",
    output: { coverage: v.looseObject({}), findings: v.array(v.looseObject({})) },
  },
  input: {
    ...trailFields,
    supplied: field<Uint8Array | undefined>(
      { tool: "trail_base64", help: "A trail of up to 8 MiB, in place of the project's" },
      Base64,
      Base64,
      undefined,
    ),
    expect: { ...expectField, repeats: true },
    requireThrough: integer(
      {
        argv: "--require-checkpoint-through <line>",
        tool: "require_checkpoint_through",
        help: "Fail unless a checkpoint covers the trail up to this line",
      },
      1,
    ),
    publicKeys: list({
      argv: "--public-key <file>",
      help: "A key that signed the trail, once for each in order of use",
    }),
    signatures: text({
      argv: "--signatures <file>",
      help: "The signatures (default: signatures.jsonl beside the trail)",
    }),
    revoked: list({ argv: "--revoked <file>", help: "Keys that are not trusted from a line on" }),
    requireSignedThrough: integer(
      { argv: "--require-signed-through <line>", help: "Fail unless a signature covers the trail up to this line" },
      1,
    ),
  },
  run: verifyChosenTrail,
  formats,
});
