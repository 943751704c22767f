import { listed } from "../diagnostic/text.ts";
import type { Graph } from "../graph/graph.ts";
import { renamedNodes } from "../graph/renaming.ts";
import { pointerTo } from "../json/pointer.ts";
import { readSavedJson } from "../json/read.ts";
import { equalityKey } from "../json/stringify.ts";
import { isArray, type Json, type JsonObject, member, textMember } from "../json/value.ts";
import { type Edit, memberEdit, named, pairUp } from "./edit.ts";
import { differencesIn, without } from "./structural.ts";

const MEMBER_WORDS: ReadonlyMap<string, string> = new Map([
  ["/result", "the step that gives the result"],
  ["/fact", "the fact that is fed"],
  ["/outputs", "the place for the outputs"],
  ["/evidence", "the evidence that is fed"],
  ["/evidence/id", "the evidence that is fed"],
  ["/evidence/onUnresolved", "the evidence's state without an outcome"],
]);

function memberEdits(old: Json, next: Json, at: (side: "old" | "new") => string, owner = ""): Edit[] {
  return differencesIn([old, next]).map(({ pointer, versions: [was, is] }) => {
    const name = MEMBER_WORDS.get(pointer) ?? `the ${pointer.slice(1)}`;
    return memberEdit(name + owner, at(is === undefined ? "old" : "new") + pointer, was, is);
  });
}

function nodeEdits(old: JsonObject, next: JsonObject, names: ReadonlyMap<string, string>): Edit[] {
  const formerNames = new Map(Array.from(names, ([was, is]) => [is, was]));
  const kept = Object.keys(old).filter((node) => !names.has(node));
  return [...new Set([...Object.keys(next), ...kept])].flatMap((node): Edit[] => {
    const former = formerNames.get(node) ?? node;
    const at = (side: "old" | "new"): string => pointerTo(["nodes", side === "old" ? former : node]);
    const pointer = at("new");
    const [was, is] = [member(old, former), member(next, node)];
    if (was && is) {
      const renaming = {
        pointer,
        old: former,
        new: node,
        message: `the step ${named(former)} was renamed ${named(node)}`,
      };
      return [...(former === node ? [] : [renaming]), ...memberEdits(was, is, at, ` of the step ${named(node)}`)];
    }
    const message = `the step ${named(node)}, with the pack ${named(textMember(is ?? was, "pack"))}, was ${is ? "added" : "removed"}`;
    return [{ pointer, old: was, new: is, message }];
  });
}

/** What an edge hands on: "its outcome as `/vendor/status`". */
function cargoWords(edge: Json): string {
  const [fact, outputs] = [textMember(edge, "fact"), textMember(edge, "outputs")];
  const evidence = textMember(member(edge, "evidence"), "id");
  const parts = [
    fact && `its outcome as ${named(fact)}`,
    outputs && `its outputs as ${named(outputs)}`,
    evidence && `the evidence ${named(evidence)}`,
  ];
  return listed(parts.filter(Boolean));
}

function edgeEdits(old: readonly Json[], next: readonly Json[]): Edit[] {
  const ends = (edge: Json): string => `${textMember(edge, "from")} ${textMember(edge, "to")}`;
  return pairUp(old, next, [equalityKey, (edge) => `${ends(edge)} ${cargoWords(edge)}`, ends]).flatMap(
    (pairing): Edit[] => {
      const [was, is] = [old[pairing.old ?? -1], next[pairing.next ?? -1]];
      const at = (side: "old" | "new"): string => `/edges/${side === "old" ? pairing.old : pairing.next}`;
      const [from, to] = ["from", "to"].map((end) => named(textMember(is ?? was, end)));
      const waits = (does: boolean): string =>
        does ? `${to} now runs only if ${from} gives an outcome` : `${to} no longer needs an outcome of ${from}`;
      const [needed, needs] = [member(was, "needsOutcome"), member(is, "needsOutcome")];
      if (!was || !is) {
        const cargo = cargoWords(is ?? was ?? null);
        const effects = [
          cargo && `${from} ${is ? "now gives" : "no longer gives"} ${to} ${cargo}`,
          needs && waits(true),
          needed && waits(false),
        ];
        const message = effects.filter(Boolean).join(", and ");
        return [{ pointer: at(is ? "new" : "old"), old: was, new: is, message }];
      }
      const pointer = `${at(needs === undefined ? "old" : "new")}/needsOutcome`;
      return [
        ...memberEdits(without(was, ["needsOutcome"]), without(is, ["needsOutcome"]), at, ` from ${from} to ${to}`),
        ...(Boolean(needed) === Boolean(needs)
          ? []
          : [{ pointer, old: needed, new: needs, message: waits(needs === true) }]),
      ];
    },
  );
}

export function documentOf({ source }: Graph): JsonObject {
  const parsed = readSavedJson(source);
  return without(parsed.ok ? parsed.value : null, []);
}

function edgesIn({ edges }: JsonObject): readonly Json[] {
  return isArray(edges) ? edges : [];
}

/** The order of edges is no edit. */
export function graphEdits(old: Graph, next: Graph): Edit[] {
  const names = renamedNodes(old, next);
  const withNewNames = (value: Json, members: readonly string[]): JsonObject => {
    const renamed = members.map((name) => [name, names.get(textMember(value, name)) ?? textMember(value, name)]);
    return { ...without(value, []), ...Object.fromEntries(renamed) };
  };
  const was = withNewNames(documentOf(old), ["result"]);
  const is = documentOf(next);
  const oldEdges = edgesIn(was).map((edge) => withNewNames(edge, ["from", "to"]));
  return [
    ...nodeEdits(without(was.nodes, []), without(is.nodes, []), names),
    ...edgeEdits(oldEdges, edgesIn(is)),
    ...memberEdits(without(was, ["nodes", "edges"]), without(is, ["nodes", "edges"]), () => ""),
  ];
}
