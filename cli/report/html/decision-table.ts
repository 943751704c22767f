import { select } from "../../core/json/pointer.ts";
import type { Json } from "../../core/json/value.ts";
import type { Condition, Exception, Pack, Rule } from "../../core/pack/pack.ts";
import type { RunFinding } from "../ci/results.ts";
import { allOf, factName, partsOf, subjectOf } from "./conditions.ts";
import { TONES } from "./findings.ts";
import { labelsOf } from "./labels.ts";
import { type Content, code, html, type Markup, prose, table } from "./markup.ts";
import { sourceLinks } from "./sources.ts";

/** With more facts than this, a column for each would not fit on paper. */
const MOST_COLUMNS = 5;

export interface PackOnPage {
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
  return html`<strong>${prose(label)}</strong> ${label !== id && code(id)}`;
}

function effectOf(clause: Rule | Exception, pack: Pack): Content {
  if ("outcome" in clause) return outcomeName(pack, clause.outcome);
  if (clause.effect === "escalate") return html`<strong>Escalate, with no outcome</strong>`;
  return html`<strong>Set aside the rule</strong> ${code(clause.targetRule)}`;
}

/** The subjects that can each have a column, or none if there are too many. */
function columnsOf(clauses: readonly (Rule | Exception)[]): string[] {
  const subjects = new Set(clauses.flatMap(({ when }) => partsOf(when).flatMap((part) => subjectOf(part) ?? [])));
  return subjects.size <= MOST_COLUMNS ? [...subjects] : [];
}

function heading(subject: string): Content {
  return subject === "" || subject.startsWith("/")
    ? factName(subject)
    : html`evidence <span class="fact">${subject}</span>`;
}

/** A link to the first finding of each kind that stands below one of `places` and names one of `ids`. */
export function flags(places: readonly string[], ids: readonly string[], { findings, section }: PackOnPage): Content {
  const first = new Map<string, Markup>();
  for (const [index, { kind, severity, pointer, rules }] of findings.entries()) {
    const isHere = places.some((place) => pointer?.startsWith(`${place}/`)) && ids.some((id) => rules?.includes(id));
    if (first.has(kind) || !isHere) continue;
    first.set(kind, html` <a class="badge ${TONES[severity]}" href="#${section}.finding.${index}">${kind}</a>`);
  }
  return [...first.values()];
}

export function decisionTable(list: "rules" | "exceptions", onPage: PackOnPage): Markup {
  const { pack, document, section } = onPage;
  const clauses: readonly (Rule | Exception)[] = pack[list];
  const columns = columnsOf(clauses);
  // A condition that mixes subjects goes in a column of its own, and the others keep theirs.
  const mixedIn = ({ when }: Rule | Exception): Condition[] =>
    partsOf(when).filter((part) => subjectOf(part) === undefined);
  const hasMixed = columns.length > 0 && clauses.some((clause) => mixedIn(clause).length > 0);
  const rows = clauses.map((clause, index) => {
    const written = select(document ?? null, `/${list}/${index}`);
    const parts = partsOf(clause.when);
    const cells = columns.map((column) => {
      const mine = parts.filter((part) => subjectOf(part) === column);
      return mine.length > 0 ? allOf(mine, { section, bare: true }) : html`<span class="faint">any</span>`;
    });
    if (hasMixed) cells.push(allOf(mixedIn(clause), { section }));
    const rationale = "rationale" in clause && html`<div class="faint">${prose(clause.rationale)}</div>`;
    return html`<tr><th scope="row">${prose(clause.description)}
      <div>${code(clause.id)}${flags([`/${list}`], [clause.id], onPage)}</div>
      ${rationale}${sourceLinks(written, onPage)}${labelsOf(written)}</th>
      ${(columns.length > 0 ? cells : [allOf(parts, { section })]).map((cell) => html`<td>${cell}</td>`)}
      <td class="then">${effectOf(clause, pack)}</td>
      <td class="unknown">${clause.onUnknown === "escalate" ? "No decision" : "Skip it"}</td></tr>\n`;
  });
  const when =
    columns.length > 0
      ? columns.map((column, index) => html`<div>${index === 0 ? "When" : "and"}</div>${heading(column)}`)
      : ["When"];
  return table(
    [list === "rules" ? "Rule" : "Exception", ...when, ...(hasMixed ? ["and also"] : []), "Then", "If that is unknown"],
    rows,
    "decisions",
  );
}
