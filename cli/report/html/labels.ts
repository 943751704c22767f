import { isArray, isObject, type Json, member } from "../../core/json/value.ts";
import { ANNOTATIONS } from "../../core/pack/structure/annotations.ts";
import { type Content, exactly, html } from "./markup.ts";

/** The annotations of one object of a pack. They are the author's words, and never look like a result of ours. */
export function labelsOf(written: Json | undefined): Content {
  const annotations = member(member(written, "extensions"), ANNOTATIONS);
  if (!isObject(annotations)) return undefined;
  const labels = Object.entries(annotations).flatMap(([key, value]) =>
    (isArray(value) ? value : [value]).map(
      (text) => html` <span class="label"><bdi>${key}</bdi>: ${exactly(String(text))}</span>`,
    ),
  );
  return html`<div class="faint">Author's labels, unverified:${labels}</div>`;
}
