import { isPointer, POINTER } from "../../json/pointer.ts";
import { ID, SEMVER } from "../../json/shape.ts";
import { showValue } from "../../json/stringify.ts";
import type { NameKind } from "../references.ts";
import { type Grammar, matching, nonEmpty, string } from "./scalars.ts";
import { named, type Shape } from "./shape.ts";
import { isDate, isDateTime } from "./time.ts";
import { hasScheme, isUri } from "./uri.ts";

const LONGEST_REPAIR = 70;

/** Advice, with the repaired text if the repair is valid. */
function advise(rule: string, typed: string, repair: (typed: string) => string, accepts: Grammar["accepts"]): string {
  const repaired = typed.length > LONGEST_REPAIR ? "" : repair(typed);
  return repaired !== "" && accepts(repaired) ? `${rule}: write ${showValue(repaired)}` : rule;
}

function isLocalId(text: string): boolean {
  return /^[a-z][a-z0-9-]*$/.test(text) && !text.includes("--") && !text.endsWith("-");
}

function hyphenate(text: string): string {
  const words = text.replace(/([a-z0-9])([A-Z])/g, "$1-$2").toLowerCase();
  return words.replace(/[\s_.-]+/g, "-").replace(/^-|-$/g, "");
}

export const LOCAL_ID: Grammar = {
  code: "LOCAL-ID",
  noun: "an id",
  keywords: { pattern: ID.source },
  accepts: isLocalId,
  hint: (typed) =>
    advise("ids are lower-case words joined by hyphens, with a letter first", typed, hyphenate, isLocalId),
};

const localId = named("id", string(matching(LOCAL_ID)));

function recordedId(role: "declarations" | "references", kind: NameKind): Shape {
  return {
    check(id, path, walk) {
      localId.check(id, path, walk);
      if (typeof id === "string") walk.names[role].push({ kind, id, path });
    },
    schema: localId.schema,
  };
}

export const declares = (kind: NameKind): Shape => recordedId("declarations", kind);
export const refersTo = (kind: NameKind): Shape => recordedId("references", kind);

function threeNumbers(text: string): string {
  const parts = text.replace(/^v/i, "").split(".");
  return [...parts, "0", "0"].slice(0, Math.max(parts.length, 3)).join(".");
}

const isVersion = (text: string): boolean => SEMVER.test(text);

export const packVersion = string(
  matching({
    code: "PACK-VERSION",
    noun: "a pack version",
    keywords: { pattern: SEMVER.source },
    accepts: isVersion,
    hint: (typed) =>
      advise("a version is three numbers, such as 1.0.0, with no suffix", typed, threeNumbers, isVersion),
  }),
);

function slashed(text: string): string {
  if (text.startsWith("/")) return text.replace(/~(?![01])/g, "~0");
  const steps = text.replace(/^(?:\$\.|#\/)/, "").replace(/\[(\d+)\]/g, ".$1");
  return `/${steps.includes("/") ? steps : steps.replaceAll(".", "/")}`;
}

export const factPath = string(
  matching({
    code: "FACT-PATH",
    noun: "a JSON Pointer",
    keywords: { pattern: POINTER.source },
    accepts: isPointer,
    hint(typed) {
      const rule = typed.startsWith("/") ? "a `~` in a name is spelled `~0`" : "each step of a path starts with `/`";
      return advise(rule, typed, slashed, isPointer);
    },
  }),
);

export const uri = string(
  nonEmpty,
  matching({
    code: "FORMAT-URI",
    noun: "an absolute URI",
    keywords: { format: "uri" },
    accepts: isUri,
    hint: (typed) =>
      hasScheme(typed)
        ? "check the host and port, and percent-encode spaces and characters outside ASCII"
        : 'start with a scheme, as in "https://example.com/packs/refunds" or "urn:example:refunds"',
  }),
);

export const date = string(
  matching({
    code: "FORMAT-DATE",
    noun: "a calendar date",
    keywords: { format: "date" },
    accepts: isDate,
    hint: (typed) => advise("a date is YYYY-MM-DD, and the day must exist", typed, (text) => text.slice(0, 10), isDate),
  }),
);

export const dateTime = string(
  matching({
    code: "FORMAT-DATE-TIME",
    noun: "a date and time",
    keywords: { format: "date-time" },
    accepts: isDateTime,
    hint: () => 'give a real date, `T`, the time with seconds, and a zone, as in "2026-01-31T09:30:00Z"',
  }),
);
