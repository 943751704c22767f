import { count, listed } from "../../core/diagnostic/text.ts";
import { select } from "../../core/json/pointer.ts";
import { stringify } from "../../core/json/stringify.ts";
import { textMember } from "../../core/json/value.ts";
import type { Pack, Target, Trigger } from "../../core/pack/pack.ts";
import { allOf, partsOf } from "./conditions.ts";
import { decisionTable, outcomeName, type PackOnPage } from "./decision-table.ts";
import { authoredTable, formulas, inputs } from "./formulas.ts";
import { labelsOf } from "./labels.ts";
import { type Content, code, exactly, fold, html, part, prose, row, table } from "./markup.ts";
import { sources } from "./sources.ts";

const TRIGGER_WORDS: Readonly<Record<Trigger, string>> = {
  "not-applicable": "the policy does not apply",
  "missing-required-evidence": "required evidence is absent",
  unknown: "something is unknown",
  conflict: "rules disagree",
  "no-match": "no rule holds",
};
const MOST_ENTRIES_OPEN = 12;

function evidence({ evidenceRequirements }: Pack): Content {
  const rows = evidenceRequirements.map(({ id, description, required }) =>
    row(code(id), prose(description), required ? html`<strong>Required</strong>` : "Optional"),
  );
  const needed = evidenceRequirements.some(({ required }) => required);
  const explanation = needed ? "Nothing is decided until all required evidence is present." : "";
  return rows.length > 0 && part("Evidence", explanation, table(["Evidence", "What it is", "Need"], rows));
}

function handoff({ escalation, exceptions, fallbackOutcome }: Pack): Content {
  if (!escalation) return undefined;
  const direct = exceptions.some(({ effect }) => effect === "escalate") ? ["an exception escalates"] : [];
  const line = ({ name, kind }: Target, triggers: readonly Trigger[] | undefined): Content => {
    // With a fallback, a case that no rule decides still has an outcome.
    const live = (triggers ?? escalation.triggers).filter(
      (each) => each !== "no-match" || fallbackOutcome === undefined,
    );
    const causes = [...live.map((trigger) => TRIGGER_WORDS[trigger]), ...(triggers ? [] : direct)];
    const when = causes.length > 0 ? `when ${listed(causes, "or")}` : "never";
    return html`<li><strong>${prose(name)}</strong> (${kind.replace("-", " ")}), ${when}.</li>`;
  };
  const routes = escalation.routes ?? (escalation.target ? [{ target: escalation.target, triggers: undefined }] : []);
  const told = escalation.message && html`<p class="faint">With the message: ${prose(escalation.message)}</p>`;
  const lines = routes.map(({ target, triggers }) => line(target, triggers));
  return part("Cases without a decision go to", "", html`<ul>${lines}</ul>${told}`);
}

function outcomes({ pack, document = null }: PackOnPage): Content {
  const items = pack.outcomes.map(
    ({ id, description }, index) =>
      id !== pack.tables?.paddedOutcome &&
      html`<li>${outcomeName(pack, id)} ${prose(description)}${labelsOf(select(document, `/outcomes/${index}`))}</li>`,
  );
  return part("Outcomes", "", html`<ul>${items}</ul>`);
}

function valueSets({ pack, document = null, section }: PackOnPage): Content {
  const sets = pack.valueSets.map(({ id, values }, set) => {
    const entries = values.map((value, index) => {
      const entry = select(document, `/valueSets/${set}/entries/${index}`);
      const description = prose(textMember(entry, "description"));
      return html`<li><b class="value">${exactly(stringify(value))}</b> ${description}${labelsOf(entry)}</li>`;
    });
    const description = prose(textMember(select(document, `/valueSets/${set}`), "description"));
    const summary = html`<span id="${section}.set.${id}">${code(id)}</span> ${description}
      <span class="faint">(${count(values.length, "value")})</span>`;
    return fold(summary, html`<ul>${entries}</ul>`, values.length <= MOST_ENTRIES_OPEN);
  });
  return sets.length > 0 && part("Sets", "", sets);
}

function clauses(onPage: PackOnPage): Content {
  const { pack } = onPage;
  const { exceptions, fallbackOutcome } = pack;
  const otherwise = fallbackOutcome === undefined ? html`there is no decision.` : outcomeName(pack, fallbackOutcome);
  return [
    exceptions.length > 0 &&
      part(
        "Exceptions",
        "These come before the rules. One that gives an outcome overrides the rules, and one that escalates overrides all.",
        decisionTable("exceptions", onPage),
      ),
    part("Rules", "Their order does not matter. If two that hold give different outcomes, there is no decision.", [
      decisionTable("rules", onPage),
      html`<p>If no rule holds: ${otherwise}</p>`,
    ]),
  ];
}

/** What a pack says, in the order in which it is applied. */
export function policy(onPage: PackOnPage): Content {
  const { pack, section } = onPage;
  const { applicability, facts, tables } = pack;
  const decision = tables?.decision;
  return [
    facts && [inputs(facts), formulas(facts)],
    tables?.formulas.map((each) => authoredTable(each, onPage)),
    applicability && !decision && part("Applies only when", "", allOf(partsOf(applicability), { section })),
    evidence(pack),
    decision ? authoredTable(decision, onPage) : !tables?.onlyComputes && clauses(onPage),
    !tables?.onlyComputes && html`<div class="pair"><div>${outcomes(onPage)}</div><div>${handoff(pack)}</div></div>`,
    valueSets(onPage),
    sources(onPage),
  ];
}
