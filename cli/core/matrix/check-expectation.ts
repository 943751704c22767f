import { describeProblem } from "../diagnostic/result.ts";
import { count, quote } from "../diagnostic/text.ts";
import { canonicalText, type Disposition } from "../evaluate/disposition.ts";
import type { JsonLimits } from "../json/limits.ts";
import { isLimit, readJson } from "../json/read.ts";
import { ID } from "../json/shape.ts";
import { sourceFromText } from "../json/source.ts";
import { maximum } from "../pack/profile.ts";
import { isAtLeast, type SpecVersion } from "../pack/versions.ts";
import { decodeExpectation } from "./expectation.ts";

export type ExpectationVerdict =
  | { readonly status: "valid"; readonly canonical: string }
  | { readonly status: "invalid"; readonly code: string; readonly message: string };

const TEXT_BYTES = 16_384;
const LIMITS: JsonLimits = { depth: 16, nodes: 1024, tokenBytes: 8192 };

function invalid(kind: "LIMIT" | "INVALID" | "UNREACHABLE", message: string): ExpectationVerdict {
  return { status: "invalid", code: `JPS-EXPECTATION-${kind}`, message };
}

/** Why no pack could produce a legal disposition. Matrices accept these, and their rows simply fail. */
function whyUnreachable({ kind, outcomeId, reasons, handoff }: Disposition): string | undefined {
  if (kind === "unresolved" && reasons.includes("not-applicable")) {
    return "the reason `not-applicable` comes only with the kind `not-applicable`";
  }
  if (reasons.includes("no-match") && reasons.length > 1) return "the reason `no-match` comes only alone";
  if (outcomeId !== undefined && !ID.test(outcomeId)) {
    return `${quote(outcomeId)} is not an id, which is lower-case words joined by hyphens`;
  }
  const most = maximum("routes", "extended");
  return (handoff.routes?.length ?? 0) > most ? `a pack has at most ${most} routes` : undefined;
}

export function checkExpectation(text: string, version: SpecVersion): ExpectationVerdict {
  const source = sourceFromText("expectation", text);
  if (source.bytes.length > TEXT_BYTES) return invalid("LIMIT", `the text is over ${count(TEXT_BYTES, "byte")}`);
  const parsed = readJson(source, LIMITS);
  if (!parsed.ok) return invalid(isLimit(parsed) ? "LIMIT" : "INVALID", describeProblem(parsed.refusal));
  const disposition = decodeExpectation(parsed.value);
  if (!disposition.ok) return invalid("INVALID", describeProblem(disposition.refusal));
  if (disposition.value.handoff.routes && !isAtLeast(version, "0.3.0")) {
    return invalid("INVALID", `a handoff has no \`routes\` in Core ${version}`);
  }
  const why = whyUnreachable(disposition.value);
  if (why) return invalid("UNREACHABLE", `no pack can give this disposition: ${why}`);
  return { status: "valid", canonical: canonicalText(disposition.value) };
}
