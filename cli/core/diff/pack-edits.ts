import { listed } from "../diagnostic/text.ts";
import { describeTarget } from "../evaluate/words.ts";
import { pointerTo, tokensOf } from "../json/pointer.ts";
import { equalityKey } from "../json/stringify.ts";
import { isArray, isObject, type Json, type JsonObject, member, textMember } from "../json/value.ts";
import { type Condition, FACTS_EXTENSION, type Pack } from "../pack/pack.ts";
import { ANNOTATIONS } from "../pack/structure/annotations.ts";
import { textSetsOf } from "../pack/text-sets.ts";
import { conditionEdits, conditionWords, membershipEdits } from "./condition-edits.ts";
import { describeRewording, type Edit, memberEdit, movedAmong, named, pairUp, valueWords } from "./edit.ts";
import { differencesIn, without } from "./structural.ts";
import { pairTables, tableEdits } from "./table-edits.ts";

/** A valid pack, typed and as written. */
export interface ValidPack {
  readonly pack: Pack;
  readonly document: JsonObject;
}

/** A part of a pack, and where it stands. */
interface Part {
  readonly value: Json;
  readonly pointer: string;
}

const MOST_MEMBERS_NAMED = 8;

/** The lists whose items have ids, each with the word for an item. */
const NOUNS = {
  valueSets: "set",
  rules: "rule",
  exceptions: "exception",
  outcomes: "outcome",
  evidenceRequirements: "evidence",
  sources: "source",
} as const;

type List = keyof typeof NOUNS;

const MEMBER_WORDS: ReadonlyMap<string, string> = new Map([
  ["/specVersion", "the Core version"],
  ["/decision/question", "the question"],
  ["/decision/intent", "the intent"],
  ["/fallbackOutcome", "the outcome for when no rule holds"],
  ["/escalation/message", "the message of a handoff"],
  ["/escalation/target/name", "the receiver of handoffs"],
  ["/escalation/target/kind", "the kind of receiver of handoffs"],
  ["/metadata/requiredExtensions", "the list of required extensions"],
  ["/targetRule", "the rule set aside"],
  ["/sourceRefs", "the list of sources"],
  ["/evidenceRequirementRefs", "the list of evidence"],
]);

const TRIGGER_WORDS: ReadonlyMap<Json, string> = new Map([
  ["not-applicable", "the policy does not apply"],
  ["missing-required-evidence", "required evidence is absent"],
  ["unknown", "something is unknown"],
  ["conflict", "rules disagree"],
  ["no-match", "no rule holds"],
]);

function listAt(value: Json | undefined, name: string): readonly Json[] {
  const list = member(value, name);
  return isArray(list) ? list : [];
}

function conditionIn(value: Json | undefined, name: string): Condition {
  return member(value, name) as unknown as Condition;
}

function memberName(pointer: string): string {
  const [first, second, key, ...rest] = tokensOf(pointer);
  if (first === "extensions" && second === ANNOTATIONS && rest.length === 0) {
    return key === undefined ? "the list of labels" : `the label ${named(key)}`;
  }
  return MEMBER_WORDS.get(pointer) ?? (/^\/[a-z]+$/.test(pointer) ? `the ${first}` : named(pointer.slice(1)));
}

/** The members of two objects, other than those that are told in better words. */
function otherEdits(old: Part, next: Part, told: readonly string[], owner?: string): Edit[] {
  return differencesIn([without(old.value, told), without(next.value, told)]).map(
    ({ pointer, versions: [was, is] }) => {
      const subject = owner ? `${memberName(pointer)} of ${owner}` : memberName(pointer);
      return memberEdit(subject, (is === undefined ? old : next).pointer + pointer, was, is);
    },
  );
}

function effectWords(clause: Json): string {
  const effect = textMember(clause, "effect");
  if (effect === "escalate") return "a person decides";
  if (effect === "suppress-rule") return `the rule ${named(textMember(clause, "targetRule"))} is set aside`;
  return `the outcome is ${named(textMember(clause, "outcome"))}`;
}

/** What an item that was added or removed says. */
function gistOf(list: List, item: Json): string {
  switch (list) {
    case "rules":
    case "exceptions":
      return `when ${conditionWords(conditionIn(item, "when"))}, ${effectWords(item)}`;
    case "valueSets": {
      const values = listAt(item, "entries").map((entry) => valueWords(member(entry, "value") ?? null));
      const more = values.length - MOST_MEMBERS_NAMED;
      return listed([...values.slice(0, MOST_MEMBERS_NAMED), ...(more > 0 ? [`${more} more`] : [])]);
    }
    case "outcomes":
      return named(textMember(item, "label"));
    case "evidenceRequirements":
      return member(item, "required") ? "required" : "optional";
    case "sources":
      return named(textMember(item, "title"));
  }
}

function clauseEdits(name: string, old: Part, next: Part): Edit[] {
  const when = ({ value, pointer }: Part) => ({ condition: conditionIn(value, "when"), pointer: `${pointer}/when` });
  const edits = conditionEdits(name, when(old), when(next));
  const [was, is] = [textMember(old.value, "onUnknown"), textMember(next.value, "onUnknown")];
  if (was !== is) {
    const skips = "is skipped";
    const stops = "leaves the case undecided";
    const message = `when a fact is missing, ${name} now ${is === "ignore" ? skips : stops}, and no longer ${is === "ignore" ? stops : skips}`;
    edits.push({ pointer: `${next.pointer}/onUnknown`, old: was, new: is, message });
  }
  return [...edits, ...otherEdits(old, next, ["id", "when", "onUnknown"], name)];
}

function setEdits(name: string, old: Part, next: Part): Edit[] {
  const [before, after] = [listAt(old.value, "entries"), listAt(next.value, "entries")];
  const valueIn = (entry: Json): Json => member(entry, "value") ?? null;
  const entryAt = ({ pointer }: Part, index: number): string => `${pointer}/entries/${index}`;
  const set = `the set ${name}`;
  const edits = membershipEdits(
    set,
    before.map(valueIn),
    after.map(valueIn),
    (side, index) => `${entryAt(side === "old" ? old : next, index)}/value`,
  );
  const pairings = pairUp(before, after, [(entry) => equalityKey(valueIn(entry))]);
  for (const { old: from = -1, next: to = -1 } of pairings) {
    const [was, is] = [before[from], after[to]];
    if (was === undefined || is === undefined) continue;
    const owner = `${valueWords(valueIn(is))} in ${set}`;
    edits.push(
      ...otherEdits({ value: was, pointer: entryAt(old, from) }, { value: is, pointer: entryAt(next, to) }, [], owner),
    );
  }
  if (edits.length === 0 && equalityKey(before) !== equalityKey(after)) {
    edits.push({
      pointer: `${next.pointer}/entries`,
      old: before,
      new: after,
      message: `${set} has the same values, written in another way`,
    });
  }
  return [...edits, ...otherEdits(old, next, ["id", "entries"], set)];
}

function itemEdits(list: List, old: Part, next: Part): Edit[] {
  const [was, is] = [textMember(old.value, "id"), textMember(next.value, "id")];
  const name = named(is);
  const title = `the ${NOUNS[list]} ${name}`;
  if (was !== is) {
    return [
      {
        pointer: `${next.pointer}/id`,
        old: was,
        new: is,
        message: `the ${NOUNS[list]} ${named(was)} was renamed ${name}`,
      },
    ];
  }
  if (list === "rules" || list === "exceptions") return clauseEdits(name, old, next);
  if (list === "valueSets") return setEdits(name, old, next);
  const [needed, needs] = [member(old.value, "required"), member(next.value, "required")];
  const message = `${title} is now ${needs ? "required" : "optional"}`;
  const need = needed === needs ? [] : [{ pointer: `${next.pointer}/required`, old: needed, new: needs, message }];
  return [...need, ...otherEdits(old, next, ["id", "required"], title)];
}

function listEdits(list: List, old: JsonObject, next: JsonObject): Edit[] {
  const partsOf = (document: JsonObject): Part[] =>
    listAt(document, list).map((value, index) => ({ value, pointer: `/${list}/${index}` }));
  const [before, after] = [partsOf(old), partsOf(next)];
  const pairings = pairUp(before, after, [
    ({ value }) => textMember(value, "id"),
    ({ value }) => equalityKey(without(value, ["id"])),
  ]);
  const edits = pairings.flatMap((pairing): Edit[] => {
    const [was, is] = [before[pairing.old ?? -1], after[pairing.next ?? -1]];
    if (was && is) return equalityKey(was.value) === equalityKey(is.value) ? [] : itemEdits(list, was, is);
    const { value, pointer } = (is ?? was) as Part;
    const message = `the ${NOUNS[list]} ${named(textMember(value, "id"))} was ${is ? "added" : "removed"}: ${gistOf(list, value)}`;
    return [{ pointer, [is ? "new" : "old"]: value, message }];
  });
  if (movedAmong(pairings).size === 0) return edits;
  const idsOf = (parts: readonly Part[]): string[] => parts.map(({ value }) => textMember(value, "id"));
  const plural = list === "evidenceRequirements" ? "kinds of evidence" : `${NOUNS[list]}s`;
  return [
    ...edits,
    { pointer: `/${list}`, old: idsOf(before), new: idsOf(after), message: `the ${plural} were put in another order` },
  ];
}

function scopeEdits(old: JsonObject, next: JsonObject): Edit[] {
  const pointer = "/applicability";
  const [was, is] = [conditionIn(old, "applicability"), conditionIn(next, "applicability")];
  if (was && is) return conditionEdits("the policy's scope", { condition: was, pointer }, { condition: is, pointer });
  if (!was && !is) return [];
  const message = is
    ? `the policy now applies only when ${conditionWords(is)}`
    : `the policy now applies to every case, and not only when ${conditionWords(was)}`;
  return [{ pointer, old: old.applicability, new: next.applicability, message }];
}

function receiversOf({ escalation }: Pack): string {
  const routes = escalation?.routes ?? (escalation?.target ? [{ target: escalation.target, triggers: undefined }] : []);
  const causes = (triggers: readonly string[]): string =>
    listed(
      triggers.map((each) => TRIGGER_WORDS.get(each) ?? ""),
      "or",
    );
  const words = routes.map(
    ({ target, triggers }) => `${named(describeTarget(target))}${triggers ? ` when ${causes(triggers)}` : ""}`,
  );
  return listed(words) || "nobody";
}

function handoffEdits(old: ValidPack, next: ValidPack): Edit[] {
  const [was, is] = [member(old.document, "escalation"), member(next.document, "escalation")];
  const [before, after] = [listAt(was, "triggers"), listAt(is, "triggers")];
  const triggerEdits = (side: "old" | "new", triggers: readonly Json[], others: readonly Json[]): Edit[] =>
    triggers.flatMap((trigger, index) => {
      const message = `a case is ${side === "new" ? "now" : "no longer"} handed off when ${TRIGGER_WORDS.get(trigger)}`;
      return others.includes(trigger) ? [] : { pointer: `/escalation/triggers/${index}`, [side]: trigger, message };
    });
  const edits = [...triggerEdits("old", before, after), ...triggerEdits("new", after, before)];
  const keepsTarget = member(was, "target") !== undefined && member(is, "target") !== undefined;
  const routing = (value: Json | undefined): Json => ({
    target: member(value, "target") ?? null,
    routes: member(value, "routes") ?? null,
  });
  if (!keepsTarget && differencesIn([routing(was), routing(is)], "/escalation").length > 0) {
    edits.push({
      pointer: "/escalation",
      old: was,
      new: is,
      message: `handoffs went to ${receiversOf(old.pack)}, and now go to ${receiversOf(next.pack)}`,
    });
  }
  const told = ["triggers", "routes", ...(keepsTarget ? [] : ["target"])];
  const rest = (value: Json | undefined): Part => ({ value: { escalation: without(value, told) }, pointer: "" });
  return [...edits, ...otherEdits(rest(was), rest(is), [])];
}

/** Who left and joined each formula that lists texts, where that is all that happened to it. */
function textSetEdits(old: Pack, next: Pack): Map<string, Edit[]> {
  const before = textSetsOf(old);
  const edits = new Map<string, Edit[]>();
  for (const [name, is] of textSetsOf(next)) {
    const was = before.get(name);
    if (!was) continue;
    const [had, has] = [new Set(was), new Set(is)];
    // A formula may count the members, or take one by its position.
    const keepsOrder =
      equalityKey(was.filter((text) => has.has(text))) === equalityKey(is.filter((text) => had.has(text)));
    const pointer = pointerTo(["extensions", FACTS_EXTENSION, "formulas", name]);
    const changes = membershipEdits(`the set ${named(name)}`, was, is, () => pointer);
    if (keepsOrder && changes.length > 0) edits.set(name, changes);
  }
  return edits;
}

/** Inputs or formulas: each is a name and a text. `told` has the edits of those that are told in better words. */
function definitionEdits(
  noun: "input" | "formula",
  old: JsonObject,
  next: JsonObject,
  told?: ReadonlyMap<string, Edit[]>,
): Edit[] {
  const [before, after] = [Object.entries(old), Object.entries(next)];
  const textOf = (definition: Json): string => (typeof definition === "string" ? definition : equalityKey(definition));
  const keys = [
    ([name]: [string, Json]) => name,
    ([, definition]: [string, Json]) => (noun === "formula" ? textOf(definition) : undefined),
  ];
  return pairUp(before, after, keys).flatMap((pairing): Edit[] => {
    const [was, is] = [before[pairing.old ?? -1], after[pairing.next ?? -1]];
    const [name, definition] = (is ?? was) as [string, Json];
    const pointer = pointerTo(["extensions", FACTS_EXTENSION, `${noun}s`, name]);
    const title = `the ${noun} ${named(name)}`;
    if (!was || !is) {
      return [
        {
          pointer,
          [is ? "new" : "old"]: definition,
          message: `${title} was ${is ? "added" : "removed"}: ${named(textOf(definition))}`,
        },
      ];
    }
    const sides = { pointer, old: was[1], new: definition };
    if (was[0] !== name) return [{ ...sides, message: `the ${noun} ${named(was[0])} was renamed ${named(name)}` }];
    if (textOf(was[1]) === textOf(definition)) return [];
    return (
      told?.get(name) ?? [
        {
          ...sides,
          message: describeRewording(
            noun === "input" ? `the type of ${title}` : title,
            textOf(was[1]),
            textOf(definition),
          ),
        },
      ]
    );
  });
}

function factsOf({ document }: ValidPack): JsonObject {
  return without(member(member(document, "extensions"), FACTS_EXTENSION), []);
}

/** The formulas that the author wrote as text. Tables are compared apart, and what was made from them not at all. */
export function writtenFormulas(version: ValidPack): JsonObject {
  const formulas = Object.entries(without(factsOf(version).formulas, []));
  return Object.fromEntries(formulas.filter(([, definition]) => !isObject(definition)));
}

export function declaredInputs(version: ValidPack): JsonObject {
  return without(factsOf(version).inputs, []);
}

function factsEdits(old: ValidPack, next: ValidPack, isTabular: boolean): Edit[] {
  const pointer = pointerTo(["extensions", FACTS_EXTENSION]);
  const [was, is] = [factsOf(old), factsOf(next)];
  const outputs = membershipEdits(
    "the outputs",
    listAt(was, "outputs"),
    listAt(is, "outputs"),
    (_, index) => `${pointer}/outputs/${index}`,
  );
  const hasBoth = was.version !== undefined && is.version !== undefined;
  const told = ["inputs", "formulas", "outputs", ...(isTabular ? ["conditions"] : []), ...(hasBoth ? [] : ["version"])];
  return [
    ...definitionEdits("input", declaredInputs(old), declaredInputs(next)),
    ...definitionEdits("formula", writtenFormulas(old), writtenFormulas(next), textSetEdits(old.pack, next.pack)),
    ...pairTables(old.pack, next.pack).flatMap(tableEdits),
    ...(isTabular ? [] : outputs),
    ...otherEdits({ value: was, pointer }, { value: is, pointer }, told, "the formulas"),
  ];
}

/** What was edited, with what bears on decisions first. Layout and the order of an object's members are no edit. */
export function packEdits(old: ValidPack, next: ValidPack): Edit[] {
  // The clauses of a table pack are made from its table, which is what its author edits.
  const isTabular = old.pack.tables?.decision !== undefined && next.pack.tables?.decision !== undefined;
  const lists = (Object.keys(NOUNS) as List[]).filter(
    (list) => !isTabular || (list !== "rules" && list !== "exceptions"),
  );
  const rest = ({ document }: ValidPack): Part => ({
    value: { metadata: {}, ...document, extensions: without(document.extensions, [FACTS_EXTENSION]) },
    pointer: "",
  });
  const told = [...Object.keys(NOUNS), "applicability", "escalation", ...(isTabular ? ["specVersion", "profile"] : [])];
  const [hadTable, hasTable] = [old, next].map(({ pack }) => pack.tables?.decision !== undefined);
  const form = { pointer: "/rules", message: `the decision is now written as ${hasTable ? "a table" : "rules"}` };
  return [
    ...(hadTable === hasTable ? [] : [form]),
    ...factsEdits(old, next, isTabular),
    ...(isTabular ? [] : scopeEdits(old.document, next.document)),
    ...lists.flatMap((list) => listEdits(list, old.document, next.document)),
    ...handoffEdits(old, next),
    ...otherEdits(rest(old), rest(next), told),
  ];
}
