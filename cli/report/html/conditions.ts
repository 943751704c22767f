import { tokensOf } from "../../core/json/pointer.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { Json } from "../../core/json/value.ts";
import { type Comparison, type Condition, isOrdered } from "../../core/pack/pack.ts";
import { type Leaf, visitLeaves } from "../../core/pack/sites.ts";
import { type Content, code, html, joined, type Markup } from "./markup.ts";

/** Each operator, and its negation. Negating a comparison leaves an unknown fact unknown, as these words do. */
const WORDS: Readonly<Record<Comparison["operator"], readonly [string, string]>> = {
  equals: ["is", "is not"],
  "not-equals": ["is not", "is"],
  "greater-than": ["is more than", "is not more than"],
  "greater-than-or-equal": ["is at least", "is not at least"],
  "less-than": ["is less than", "is not less than"],
  "less-than-or-equal": ["is at most", "is not at most"],
  in: ["is one of", "is none of"],
};

const MOST_SPELLED_OUT = 4;

export interface Wording {
  /** The anchor of the pack's section, under which its value sets are found. */
  readonly section: string;
  /** Whether a column's heading has named the fact already. */
  readonly bare?: boolean;
}

/** As JSON, so that `"true"` and `true` differ. */
export function valueWords(value: Json): Markup {
  return html`<b class="value"><bdi>${stringify(value)}</bdi></b>`;
}

export function factName(path: string): Markup {
  if (path === "") return html`<span class="fact">the facts as a whole</span>`;
  // A name with spaces, such as a DMN input or a cell's comparison, is hard to read as a pointer.
  if (!path.includes("/", 1) && /[ ~]/.test(path)) return html`<bdi class="fact">${tokensOf(path)[0]}</bdi>`;
  const last = path.lastIndexOf("/") + 1;
  const folders = path.slice(0, last).split(/(?<=.\/)/);
  return html`<bdi class="fact"><span>${folders.map((folder) => html`${folder}<wbr>`)}</span>${path.slice(last)}</bdi>`;
}

function leafWords(leaf: Leaf, negated: boolean, { section, bare }: Wording): Content {
  if (leaf.op === "evidence-present") {
    return [!bare && html`evidence ${code(leaf.evidenceRequirement)} `, negated ? "is absent" : "is present"];
  }
  const lead = [!bare && [factName(leaf.path), " "], WORDS[leaf.operator][negated ? 1 : 0], " "];
  if (isOrdered(leaf)) return [lead, html`<b class="value">${leaf.value}</b>`];
  if (leaf.operator !== "in") return [lead, valueWords(leaf.value)];
  const set = leaf.valueSet && html`the set <a href="#${section}.set.${leaf.valueSet}">${leaf.valueSet}</a>`;
  if (set && leaf.value.length > MOST_SPELLED_OUT) return [lead, set];
  return [lead, joined(leaf.value.map(valueWords), ", "), set && html` <i>(${set})</i>`];
}

function conditionWords(condition: Condition, wording: Wording, negated = false): Content {
  switch (condition.op) {
    case "literal":
      return condition.value === negated ? "never" : "always";
    case "not":
      return conditionWords(condition.condition, wording, !negated);
    case "all":
    case "any": {
      const lead = { all: ["all", "not all"], any: ["at least one", "none"] }[condition.op][negated ? 1 : 0];
      const items = condition.conditions.map((part) => html`<li>${conditionWords(part, wording)}</li>`);
      return html`<i>${lead} of these:</i><ul>${items}</ul>`;
    }
    default:
      return leafWords(condition, negated, wording);
  }
}

/** The conditions that must all hold. */
export function partsOf(condition: Condition): Condition[] {
  return condition.op === "all" ? condition.conditions.flatMap(partsOf) : [condition];
}

export function allOf(parts: readonly Condition[], wording: Wording): Content {
  return parts.map((part, index) => html`<div>${index > 0 && html`<i>and</i> `}${conditionWords(part, wording)}</div>`);
}

/** The one thing that a condition looks at, if there is just one: a pointer, or else an evidence id. */
export function subjectOf(condition: Condition): string | undefined {
  const subjects = new Set<string>();
  visitLeaves(condition, "", (leaf) => subjects.add(leaf.op === "fact" ? leaf.path : leaf.evidenceRequirement));
  return subjects.size === 1 ? [...subjects][0] : undefined;
}
