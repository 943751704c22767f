import { count, listed } from "../../core/diagnostic/text.ts";
import { select } from "../../core/json/pointer.ts";
import { stringify } from "../../core/json/stringify.ts";
import { textMember } from "../../core/json/value.ts";
import type { Pack, Target, Trigger } from "../../core/pack/pack.ts";
import { allOf, partsOf } from "./conditions.ts";
import { decisionTable, outcomeName, type Sheet } from "./decision-table.ts";
import { labelsOf } from "./labels.ts";
import { type Content, code, exactly, fold, html, prose, row, table } from "./markup.ts";

const TRIGGER_WORDS: Readonly<Record<Trigger, string>> = {
  "not-applicable": "the policy does not apply",
  "missing-required-evidence": "required evidence is absent",
  unknown: "something is unknown",
  conflict: "rules disagree",
  "no-match": "no rule holds",
};
const MOST_ENTRIES_OPEN = 12;

function part(title: string, explanation: string, body: Content): Content {
  return html`<h4>${title}</h4>${explanation && html`<p class="faint">${explanation}</p>`}${body}`;
}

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

function outcomes({ pack, document = null }: Sheet): Content {
  const items = pack.outcomes.map(
    ({ id, description }, index) =>
      html`<li>${outcomeName(pack, id)} ${prose(description)}${labelsOf(select(document, `/outcomes/${index}`))}</li>`,
  );
  return part("Outcomes", "", html`<ul>${items}</ul>`);
}

function valueSets({ pack, document = null, section }: Sheet): Content {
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

/** What a pack says, in the order in which Core §8 applies it. */
export function policy(sheet: Sheet): Content {
  const { pack, section } = sheet;
  const { applicability, exceptions, fallbackOutcome } = pack;
  const otherwise = fallbackOutcome === undefined ? html`there is no decision.` : outcomeName(pack, fallbackOutcome);
  return [
    applicability && part("Applies only when", "", allOf(partsOf(applicability), { section })),
    evidence(pack),
    exceptions.length > 0 &&
      part(
        "Exceptions",
        "These come before the rules. One that gives an outcome overrides the rules, and one that escalates overrides all.",
        decisionTable("exceptions", sheet),
      ),
    part("Rules", "Their order does not matter. If two that hold give different outcomes, there is no decision.", [
      decisionTable("rules", sheet),
      html`<p>If no rule holds: ${otherwise}</p>`,
    ]),
    html`<div class="pair"><div>${outcomes(sheet)}</div><div>${handoff(pack)}</div></div>`,
    valueSets(sheet),
  ];
}
