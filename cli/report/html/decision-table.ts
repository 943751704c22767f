import { select } from "../../core/json/pointer.ts";
import type { Json } from "../../core/json/value.ts";
import type { Exception, Pack, Rule } from "../../core/pack/pack.ts";
import type { RunFinding } from "../ci/results.ts";
import { allOf, factName, partsOf, subjectOf } from "./conditions.ts";
import { TONES } from "./findings.ts";
import { labelsOf } from "./labels.ts";
import { type Content, code, html, type Markup, prose, table } from "./markup.ts";

/** With more facts than this, a column for each would not fit on paper. */
const MOST_COLUMNS = 4;

export interface Sheet {
  readonly pack: Pack;
  /** The pack as written, for what the typed pack leaves out. */
  readonly document: Json | undefined;
  /** The anchor of its section. */
  readonly section: string;
  /** Those that the page shows. */
  readonly findings: readonly RunFinding[];
}

export function outcomeName({ outcomes }: Pack, id: string): Markup {
  const label = outcomes.find((outcome) => outcome.id === id)?.label;
  return html`<strong>${prose(label)}</strong> ${code(id)}`;
}

function effectOf(clause: Rule | Exception, pack: Pack): Content {
  if ("outcome" in clause) return outcomeName(pack, clause.outcome);
  if (clause.effect === "escalate") return html`<strong>Escalate, with no outcome</strong>`;
  return html`<strong>Set aside the rule</strong> ${code(clause.targetRule)}`;
}

/** The subjects that can each have a column, or none if some condition mixes them or there are too many. */
function columnsOf(clauses: readonly (Rule | Exception)[]): string[] {
  const subjects = [...new Set(clauses.flatMap(({ when }) => partsOf(when).map(subjectOf)))];
  const named = subjects.filter((subject) => subject !== undefined);
  return named.length === subjects.length && named.length <= MOST_COLUMNS ? named : [];
}

function heading(subject: string): Content {
  return subject === "" || subject.startsWith("/")
    ? factName(subject)
    : html`evidence <span class="fact">${subject}</span>`;
}

/** A link to the first finding of each kind that names the clause. */
function flags(list: string, id: string, { findings, section }: Sheet): Content {
  const first = new Map<string, Markup>();
  for (const [index, { kind, severity, pointer, rules }] of findings.entries()) {
    if (first.has(kind) || !pointer?.startsWith(`/${list}/`) || !rules?.includes(id)) continue;

    first.set(kind, html` <a class="badge ${TONES[severity]}" href="#${section}.finding.${index}">${kind}</a>`);
  }
  return [...first.values()];
}

export function decisionTable(list: "rules" | "exceptions", sheet: Sheet): Markup {
  const { pack, document, section } = sheet;
  const clauses: readonly (Rule | Exception)[] = pack[list];
  const columns = columnsOf(clauses);
  const rows = clauses.map((clause, index) => {
    const parts = partsOf(clause.when);
    const cells = columns.map((column) => {
      const mine = parts.filter((part) => subjectOf(part) === column);
      return mine.length > 0 ? allOf(mine, { section, bare: true }) : html`<span class="faint">any</span>`;
    });
    const rationale = "rationale" in clause && html`<div class="faint">${prose(clause.rationale)}</div>`;
    return html`<tr><th scope="row">${prose(clause.description)}
      <div>${code(clause.id)}${flags(list, clause.id, sheet)}</div>
      ${rationale}${labelsOf(select(document ?? null, `/${list}/${index}`))}</th>
      ${(columns.length > 0 ? cells : [allOf(parts, { section })]).map((cell) => html`<td>${cell}</td>`)}
      <td class="then">${effectOf(clause, pack)}</td>
      <td class="unknown">${clause.onUnknown === "escalate" ? "No decision" : "Skip it"}</td></tr>\n`;
  });
  const when =
    columns.length > 0
      ? columns.map((column, index) => html`<div>${index === 0 ? "When" : "and"}</div>${heading(column)}`)
      : ["When"];
  return table([list === "rules" ? "Rule" : "Exception", ...when, "Then", "If that is unknown"], rows, "decisions");
}
