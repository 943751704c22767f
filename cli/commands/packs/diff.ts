import * as v from "valibot";
import { EXIT, refuse } from "../../core/diagnostic/result.ts";
import { count, sanitize } from "../../core/diagnostic/text.ts";
import type { Edit } from "../../core/diff/edit.ts";
import { isArray, isObject, type Json, member, textMember } from "../../core/json/value.ts";
import { defineCommand } from "../../door/command.ts";
import { document, field } from "../../door/field.ts";
import { indent, page } from "../../report/layout.ts";
import type { View } from "../../report/view.ts";
import { type DiffReport, diffPacks } from "../../workspace/compare/diff.ts";
import { documentsFault, isStdin } from "../../workspace/documents.ts";

const SIDES = ["base", "first", "second"];
const Paths = v.array(v.string());

/** The places of a three-way diff's conflicts, such as `rules large /when/value`. */
function conflictsIn(value: Json | undefined, place: readonly string[]): string[] {
  if (isArray(value)) return value.flatMap((item) => conflictsIn(item, place));
  if (!isObject(value)) return [];
  const here = [
    ...place,
    ...["collection", "id", "key", "pointer"].map((name) => textMember(value, name)).filter(Boolean),
  ];
  if (value.status === "conflict" && !member(value, "members")) return [sanitize(here.join(" "))];
  const parts = Object.entries(value).filter(([name]) => !SIDES.includes(name));
  return parts.flatMap(([name, part]) =>
    conflictsIn(part, ["changes", "members", "pack"].includes(name) ? here : [...here, name]),
  );
}

function messagesOf(edits: readonly Edit[]): string[] {
  return edits.map(({ message }) => message);
}

function human({ diff, edits = [], threeWayDiff, firstEdits = [], secondEdits = [] }: DiffReport, view: View): string {
  const parsed: Json = JSON.parse(threeWayDiff ?? diff ?? "{}");
  const different = member(parsed, "differentDecisions")
    ? ["The packs have different ids, so they may be different decisions."]
    : [];
  if (threeWayDiff === undefined) {
    const none = member(parsed, "differs")
      ? "The packs say the same, and are written differently."
      : "The packs say the same.";
    return page(different, messagesOf(edits), [view.strong(edits.length > 0 ? count(edits.length, "edit") : none)]);
  }
  const conflicts = conflictsIn(parsed, []);
  const side = (title: string, own: readonly Edit[]): string[] => [
    view.strong(title),
    ...indent(own.length > 0 ? messagesOf(own) : ["nothing"]),
  ];
  const paint = conflicts.length > 0 ? view.bad : view.good;
  return page(different, side("The first edited", firstEdits), side("The second edited", secondEdits), [
    view.strong(paint(count(conflicts.length, "conflict"))),
    ...indent(conflicts),
  ]);
}

export const command = defineCommand({
  summary: "Say what was edited between two packs, without evaluating them.",
  example: "jpack packs diff old.json packs/refunds.pack.json",
  input: {
    packs: field<readonly string[]>(
      { argv: "[...packs]", help: "The old pack and the new one: files or decision ids" },
      Paths,
      Paths,
      [],
    ),
    base: document({
      argv: "--base <pack>",
      help: "The pack that both were edited from, to find where the edits conflict",
    }),
  },
  run({ packs, base }, context) {
    const [old, next, ...others] = packs.map((path) => ({ path }));
    if (!old || !next || others.length > 0) {
      return refuse("INVOCATION-DIFF", EXIT.malformed, "give exactly two packs", { hint: "a third goes after --base" });
    }
    if ([old, next, base].some(isStdin))
      return refuse("INVOCATION-STDIN", EXIT.malformed, "diff reads files, not stdin");
    return documentsFault([old, next, base]) ?? diffPacks({ old, new: next, base }, context);
  },
  formats: { human },
});
