/** It declares the oldest Core version that holds it, so that every runtime can read it. */
const PACK = `{
  "specVersion": "0.2.0-draft",
  "id": "https://example.com/packs/discounts",
  "version": "1.0.0",
  "title": "Discounts",
  "decision": {
    "intent": "Let sales quote everyday discounts without asking.",
    "question": "May we offer this discount?"
  },
  "outcomes": [
    { "id": "approve", "label": "Offer the discount" },
    { "id": "decline", "label": "Do not offer it" }
  ],
  "rules": [
    {
      "id": "small-discount",
      "description": "Anyone may have up to 10%.",
      "when": { "op": "fact", "path": "/percent", "operator": "less-than-or-equal", "value": "10" },
      "outcome": "approve",
      "onUnknown": "escalate"
    },
    {
      "id": "partner-discount",
      "description": "Partners may have more.",
      "when": {
        "op": "all",
        "conditions": [
          { "op": "fact", "path": "/percent", "operator": "greater-than", "value": "10" },
          { "op": "fact", "path": "/partner", "operator": "equals", "value": true }
        ]
      },
      "outcome": "approve",
      "onUnknown": "escalate"
    },
    {
      "id": "partners-only",
      "description": "Other customers may not.",
      "when": {
        "op": "all",
        "conditions": [
          { "op": "fact", "path": "/percent", "operator": "greater-than", "value": "10" },
          { "op": "fact", "path": "/partner", "operator": "not-equals", "value": true }
        ]
      },
      "outcome": "decline",
      "onUnknown": "escalate"
    }
  ],
  "exceptions": [
    {
      "id": "deep-discount",
      "description": "A person decides on anything over 25%.",
      "when": { "op": "fact", "path": "/percent", "operator": "greater-than", "value": "25" },
      "effect": "escalate",
      "onUnknown": "escalate"
    }
  ],
  "escalation": {
    "triggers": ["unknown", "conflict", "no-match"],
    "target": { "kind": "human-role", "name": "Sales manager" }
  }
}
`;

const MATRIX = `{
  "matrixVersion": "2",
  "cases": [
    {
      "id": "anyone-gets-10",
      "facts": { "percent": "10", "partner": false },
      "expectedDisposition": { "kind": "outcome", "outcomeId": "approve", "reasons": [], "handoff": { "state": "none" } }
    },
    {
      "id": "partner-gets-25",
      "facts": { "percent": "25", "partner": true },
      "expectedDisposition": { "kind": "outcome", "outcomeId": "approve", "reasons": [], "handoff": { "state": "none" } }
    },
    {
      "id": "others-do-not-get-20",
      "facts": { "percent": "20", "partner": false },
      "expectedDisposition": { "kind": "outcome", "outcomeId": "decline", "reasons": [], "handoff": { "state": "none" } }
    },
    {
      "id": "manager-decides-on-40",
      "facts": { "percent": "40", "partner": true },
      "expectedDisposition": {
        "kind": "unresolved",
        "reasons": ["exception-escalation"],
        "handoff": { "state": "requested", "triggeredBy": ["exception-escalation"] }
      }
    },
    {
      "id": "no-guessing-about-partners",
      "facts": { "percent": "20" },
      "expectedDisposition": {
        "kind": "unresolved",
        "reasons": ["unknown"],
        "handoff": { "state": "requested", "triggeredBy": ["unknown"] }
      }
    }
  ]
}
`;

const TABLE_PACK = `---
id: https://example.com/packs/discounts
version: 1.0.0
handoff: Sales manager
---
# Discounts

May we offer this discount?

## Inputs

| Input   | Type             |
|---------|------------------|
| percent | decimal [0..100] |
| partner | boolean          |

## Decision (first)

| Rule    | percent | partner | -> outcome | Why                           |
|---------|---------|---------|------------|-------------------------------|
| deep    | > 25    | -       | handoff    | A person decides these.       |
| small   | <= 10   | -       | approve    | Anyone may have a little.     |
| partner | -       | true    | approve    | Partners may have more.       |
| others  | -       | -       | decline    | Other customers may not.      |
`;

const TABLE_MATRIX = `id,percent,partner,expect
anyone-gets-10,10,no,approve
partner-gets-25,25,yes,approve
others-do-not-get-20,20,no,decline
manager-decides-on-40,40,yes,unresolved: exception-escalation
no-guessing-about-partners,20,,unresolved: unknown
`;

export interface StarterFile {
  readonly path: string;
  readonly purpose: string;
  readonly text: string;
}

/** There is no jpack.json, so that a pack or a matrix added later is found by its name and cannot be forgotten. */
export const STARTER_FILES: readonly StarterFile[] = [
  { path: "packs/discounts.pack.json", purpose: "a policy", text: PACK },
  { path: "matrices/discounts.matrix.json", purpose: "its tests", text: MATRIX },
  { path: "facts.json", purpose: "a case to decide", text: '{ "percent": "20", "partner": true }\n' },
];

export const TABLE_STARTER_FILES: readonly StarterFile[] = [
  { path: "packs/discounts.pack.md", purpose: "a policy", text: TABLE_PACK },
  { path: "matrices/discounts.matrix.csv", purpose: "its tests", text: TABLE_MATRIX },
  { path: "facts.json", purpose: "a case to decide", text: '{ "percent": 20, "partner": true }\n' },
];

export const FIRST_COMMANDS = ["jpack check", "jpack evaluate --pack-id discounts --facts facts.json"];
