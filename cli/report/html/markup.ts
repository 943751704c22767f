import { spelledOut } from "../../core/diagnostic/escape.ts";
import { escapeMarkup } from "../escape.ts";

/** HTML that we wrote. A plain string is never taken for it. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

function write(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (content === false || content === undefined) return "";
  return typeof content === "object" ? content.map(write).join("") : escapeMarkup(String(content));
}

/** A template in which every value that is not `Markup` stays text. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.map((part, index) => part.replace(/\n\s*/g, "\n") + write(values[index])).join(""));
}

export function joined(items: readonly Content[], separator: Content): Content {
  return items.map((item, index) => (index === 0 ? item : [separator, item]));
}

/** An author's sentences. Their direction is their own, so they cannot reorder what stands beside them. */
export function prose(text: string | undefined): Content {
  const lines = text?.replaceAll("\t", " ").split(/\r\n?|\n/);
  return lines && html`<bdi>${joined(lines, html`<br>`)}</bdi>`;
}

export function code(text: string): Markup {
  return html`<code><bdi>${text}</bdi></code>`;
}

/** One of our messages, which quotes names in backticks. */
export function message(text: string): Content {
  const sentence = text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
  return sentence.split(/`([^`]*)`/).map((part, index) => (index % 2 === 1 ? code(part) : part));
}

/** Core §9.2: two labels that look alike must be told apart, so whatever is not ASCII is also spelled out. */
export function exactly(text: string): Content {
  const spelled = text.replaceAll("\\", "\\\\").replace(/[^ -~]+/g, spelledOut);
  return [html`<bdi>${text}</bdi>`, /[^ -~]/.test(text) && html` <small>(${spelled})</small>`];
}

export type Tone = "good" | "bad" | "warn" | "plain";

export function badge(tone: Tone, text: Content): Markup {
  return html`<span class="badge ${tone}">${text}</span>`;
}

export function table(heads: readonly Content[], rows: readonly Content[], kind = ""): Markup {
  return html`<div class="scroll"><table class="${kind}">
    <thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
    <tbody>${rows}</tbody></table></div>`;
}

export function row(...cells: readonly Content[]): Markup {
  return html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`;
}

export function fold(summary: Content, body: Content, open = false): Markup {
  return html`<details${open && " open"}><summary>${summary}</summary>${body}</details>`;
}

export function anchor(kind: "pack" | "graph", id: string): string {
  // An id has no dot, so the anchors made from this one cannot collide with another id's.
  return `${kind}.${id}`;
}

/** One file that needs no script and no network. Its policy forbids both, whatever a pack may hold. */
export function wholePage(title: string, style: string, body: Content): string {
  return html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title><style>${new Markup(style)}</style></head>
    <body><main>${body}</main></body></html>\n`.text;
}

/** A titled part of what a pack says. */
export function part(title: Content, explanation: string, body: Content): Content {
  return html`<h4>${title}</h4>${explanation && html`<p class="faint">${explanation}</p>`}${body}`;
}
