import { isArray, type Json, member, textMember } from "../../core/json/value.ts";
import { type Content, code, html, joined, part, prose } from "./markup.ts";

/** A pack as written, and the anchor of its section. */
interface Cited {
  readonly document: Json | undefined;
  readonly section: string;
}

function listIn(value: Json | undefined, name: string): readonly Json[] {
  const list = member(value, name);
  return isArray(list) ? list : [];
}

/** The sources on which one rule or exception rests. */
export function sourceLinks(clause: Json | undefined, { document, section }: Cited): Content {
  const ids = listIn(clause, "sourceRefs");
  const links = listIn(document, "sources")
    .filter((source) => ids.includes(textMember(source, "id")))
    .map(
      (source) =>
        html`<a href="#${section}.source.${textMember(source, "id")}">${prose(textMember(source, "title"))}</a>`,
    );
  return links.length > 0 && html`<div class="faint">From ${joined(links, ", ")}</div>`;
}

/** A locator is the author's text, so it is shown and never made a link. */
export function sources({ document, section }: Cited): Content {
  const items = listIn(document, "sources").map((source) => {
    const origin = ["publisher", "publishedAt"].map((name) => textMember(source, name)).filter(Boolean);
    const citation = member(source, "citation");
    const quoted =
      citation &&
      html`<blockquote>${prose(textMember(citation, "excerpt"))} <span class="faint">${prose(textMember(citation, "location"))}</span></blockquote>`;
    return html`<li id="${section}.source.${textMember(source, "id")}"><strong>${prose(textMember(source, "title"))}</strong>
      <span class="faint">${joined(origin.map(prose), ", ")}</span>
      <div>${code(textMember(member(source, "locator"), "value"))}</div>${quoted || undefined}</li>`;
  });
  return items.length > 0 && part("Sources", "", html`<ul>${items}</ul>`);
}
