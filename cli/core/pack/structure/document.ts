import { PROFILES } from "../profile.ts";
import { ANNOTATIONS, annotations } from "./annotations.ts";
import { exception, rule } from "./clauses.ts";
import { condition } from "./condition.ts";
import { escalation } from "./escalation.ts";
import { annotatedExtensions, extensionName, extensions, packExtensions } from "./extensions.ts";
import { date, dateTime, declares, packVersion, refersTo, uri } from "./grammars.ts";
import { list } from "./list.ts";
import { object } from "./object.ts";
import { choice, flag, text } from "./scalars.ts";
import { anything, type Shape } from "./shape.ts";

const unique = true;

/** The version has been read before the walk starts. */
const specVersion: Shape = { check() {}, schema: ({ version }) => ({ const: version }) };

const profile = choice(PROFILES);

const evidenceRequirement = object("an evidence requirement", {
  required: { id: declares("evidence requirement"), description: text, required: flag },
  optional: { kind: choice(["document", "fact", "measurement", "attestation"]), extensions },
});

const source = object("a source", {
  required: {
    id: declares("source"),
    title: text,
    locator: object("a locator", { required: { kind: choice(["uri", "repository", "path", "other"]), value: text } }),
  },
  optional: {
    publisher: text,
    publishedAt: date,
    citation: object("a citation", { required: { location: text, excerpt: text } }),
    rights: text,
    extensions,
  },
});

const outcome = object("an outcome", {
  required: { id: declares("outcome"), label: text },
  optional: { description: text, extensions: annotatedExtensions },
  synonyms: { name: "label", title: "label" },
});

const entry = object("an entry", {
  required: { value: anything },
  optional: {
    description: text,
    extensions: object("an entry's `extensions`", { optional: { [ANNOTATIONS]: annotations } }),
  },
});

const valueSet = object("a value set", {
  required: { id: declares("value set"), entries: list(entry, { least: 1, most: "valueSetEntries" }) },
  optional: { description: text },
  synonyms: { values: "entries", items: "entries" },
});

const review = object("a review", {
  required: {
    reviewer: text,
    reviewedAt: dateTime,
    disposition: choice(["approved", "changes-requested", "rejected"]),
  },
  optional: { note: text },
});

const metadata = object("the metadata", {
  optional: {
    authors: list(text, { least: 1, unique }),
    createdAt: dateTime,
    license: text,
    requiredExtensions: list(extensionName, { unique }),
    reviews: list(review),
    extensions,
  },
});

/** The structure of a pack in every Core version. */
export const packShape = object("a pack", {
  required: {
    specVersion,
    id: uri,
    version: packVersion,
    title: text,
    decision: object("the decision", { required: { intent: text, question: text }, optional: { extensions } }),
    outcomes: list(outcome, { least: 2, unique }),
    rules: list(rule, { least: 1, unique }),
  },
  optional: {
    profile,
    description: text,
    applicability: condition,
    evidenceRequirements: list(evidenceRequirement, { unique }),
    sources: list(source, { unique }),
    valueSets: list(valueSet, { most: "valueSets", unique }),
    exceptions: list(exception, { unique }),
    fallbackOutcome: refersTo("outcome"),
    escalation,
    metadata,
    extensions: packExtensions,
  },
  since: { profile: "0.3.0", valueSets: "0.5.0" },
  synonyms: {
    name: "title",
    default: "fallbackOutcome",
    defaultoutcome: "fallbackOutcome",
    fallback: "fallbackOutcome",
    evidence: "evidenceRequirements",
    handoff: "escalation",
  },
});
