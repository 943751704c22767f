// The Go runtime's format for what two or three pack documents say differently. Nothing here evaluates.
import { sorted } from "../json/order.ts";
import { pointerTo } from "../json/pointer.ts";
import { equalityKey } from "../json/stringify.ts";
import { isArray, isObject, type Json, type JsonObject, member, textMember } from "../json/value.ts";
import { ANNOTATIONS } from "../pack/structure/annotations.ts";

/** One value in each version: old and new, or else base, first and second. Undefined where it is absent. */
export type Versions = readonly (Json | undefined)[];

export interface Difference {
  readonly pointer: string;
  readonly versions: Versions;
}

export interface DiffSide {
  readonly document: JsonObject;
  readonly digest: string;
}

export type MergeStatus = "first" | "second" | "both" | "conflict";

const COLLECTIONS = ["evidenceRequirements", "sources", "outcomes", "rules", "exceptions"];
const WITHOUT_SETS = ["0.1.0-draft", "0.2.0-draft", "0.3.0"];
const TRIGGERS = /^\/escalation(?:\/routes\/\d+)?\/triggers$/;

function withSortedTriggers(value: Json, pointer: string): Json {
  if (isArray(value)) {
    if (TRIGGERS.test(pointer)) return sorted(value.map(equalityKey));
    return value.map((item, index) => withSortedTriggers(item, `${pointer}/${index}`));
  }
  if (!isObject(value)) return value;
  const members = Object.entries(value);
  return Object.fromEntries(
    members.map(([name, inner]) => [name, withSortedTriggers(inner, pointer + pointerTo([name]))]),
  );
}

/** Core §6.7: triggers are a set. */
function keyOf(value: Json | undefined, pointer = ""): string {
  if (value === undefined) return "";
  return equalityKey(pointer.startsWith("/escalation") ? withSortedTriggers(value, pointer) : value);
}

function differ(versions: Versions, pointer = ""): boolean {
  return new Set(versions.map((value) => keyOf(value, pointer))).size > 1;
}

/** It descends through objects, and through arrays of one length. Anything else that differs is given whole. */
export function differencesIn(versions: Versions, pointer = ""): Difference[] {
  if (!differ(versions, pointer)) return [];
  if (versions.every(isObject)) {
    const names = sorted(new Set(versions.flatMap(Object.keys)));
    return names.flatMap((name) =>
      differencesIn(
        versions.map((each) => member(each, name)),
        pointer + pointerTo([name]),
      ),
    );
  }
  if (versions.every(isArray) && new Set(versions.map(({ length }) => length)).size === 1 && !TRIGGERS.test(pointer)) {
    return (versions[0] ?? []).flatMap((_, index) =>
      differencesIn(
        versions.map((each) => each[index]),
        `${pointer}/${index}`,
      ),
    );
  }
  return [{ pointer, versions }];
}

export function without(value: Json | undefined, names: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(isObject(value) ? value : {}).filter(([name]) => !names.includes(name)));
}

function annotationsOf(value: Json | undefined): Json | undefined {
  return member(member(value, "extensions"), ANNOTATIONS);
}

/** Annotations are reported apart, so a first or last one is no change to `extensions`. */
function withoutAnnotations(versions: Versions): Versions {
  if (!versions.some(annotationsOf)) return versions;
  return versions.map((each) => ({
    ...without(each, []),
    extensions: without(member(each, "extensions"), [ANNOTATIONS]),
  }));
}

function itemsOf(list: Json | undefined): Map<string, Json> {
  return new Map((isArray(list) ? list : []).map((item) => [textMember(item, "id"), item]));
}

class Diff {
  conflicts = 0;
  differs = false;
  private readonly documents: readonly JsonObject[];
  private readonly isThreeWay: boolean;
  private readonly hasSets: boolean;
  private readonly annotations: object[] = [];

  constructor(documents: readonly JsonObject[]) {
    this.documents = documents;
    this.isThreeWay = documents.length === 3;
    this.hasSets = !WITHOUT_SETS.includes(textMember(documents[0], "specVersion"));
  }

  /** The values under the names of their sides. */
  sides<T>(values: readonly T[]): Record<string, T | undefined> {
    const names = this.isThreeWay ? ["base", "first", "second"] : ["old", "new"];
    return Object.fromEntries(names.map((name, index) => [name, values[index]]));
  }

  private entry(versions: Versions, pointer = ""): { readonly change?: string; readonly status?: MergeStatus } {
    this.differs = true;
    if (!this.isThreeWay) {
      const [old, next] = versions;
      return {
        change: old === undefined ? "added" : next === undefined ? "removed" : "changed",
        ...this.sides(versions),
      };
    }
    const [base, first, second] = versions.map((value) => keyOf(value, pointer));
    const status = second === base ? "first" : first === base ? "second" : first === second ? "both" : "conflict";
    if (status === "conflict") this.conflicts++;
    return { status, ...this.sides(versions) };
  }

  private members(versions: Versions, owner?: object): ReturnType<Diff["entry"]>[] {
    const apart = this.hasSets && owner !== undefined;
    const labels = apart ? versions.map(annotationsOf) : [];
    for (const key of sorted(new Set(labels.filter(isObject).flatMap(Object.keys)))) {
      const values = labels.map((each) => member(each, key));
      if (differ(values)) this.annotations.push({ ...owner, key, ...this.entry(values) });
    }
    const found = differencesIn(apart ? withoutAnnotations(versions) : versions);
    return found.map(({ pointer, versions: values }) => ({ pointer, ...this.entry(values, pointer) }));
  }

  private item(collection: string, id: string, versions: Versions): object[] {
    if (!differ(versions)) return [];
    if (versions.includes(undefined)) return [{ id, ...this.entry(versions) }];
    const members = this.members(versions, ["outcomes", "rules"].includes(collection) ? { collection, id } : undefined);
    if (members.length === 0) return [];
    if (!this.isThreeWay) return [{ id, change: "changed", members }];
    // Two sides that edited different members of one item are in no conflict.
    const statuses = new Set(members.map(({ status }) => status));
    const status = statuses.has("conflict") ? "conflict" : statuses.size === 1 ? members[0]?.status : "both";
    return [{ id, status, members }];
  }

  private collection(name: string): object {
    const lists = this.documents.map((document) => member(document, name));
    const items = lists.map(itemsOf);
    const ids = sorted(new Set(items.flatMap((each) => [...each.keys()])));
    const changes = ids.flatMap((id) =>
      this.item(
        name,
        id,
        items.map((each) => each.get(id)),
      ),
    );
    const kept = new Set(ids.filter((id) => items.slice(-2).every((each) => each.has(id))));
    const orders = items.map((each) => [...each.keys()].filter((id) => kept.has(id)));
    const presence = lists.map((list) => list !== undefined);
    return { changes, order: this.order(orders), present: differ(presence) ? this.entry(presence) : undefined };
  }

  /** An item that both sides added has no place in the base, so it cannot have moved from there. */
  private order(orders: readonly (readonly string[])[]): object | undefined {
    const inBase = new Set(orders[0]);
    const common = orders.map((order) => order.filter((id) => inBase.has(id)));
    if (!differ(common) && !differ(orders.slice(-2))) return undefined;
    return { ...this.entry(differ(common) ? common : orders), ...this.sides(orders) };
  }

  parts(): object {
    const names = this.hasSets ? [...COLLECTIONS, "valueSets"] : COLLECTIONS;
    const members = this.members(
      this.documents.map((document) => without(document, names)),
      {},
    );
    const collections = Object.fromEntries(names.map((name) => [name, this.collection(name)]));
    return { pack: { members }, ...collections, annotations: this.hasSets ? { changes: this.annotations } : undefined };
  }
}

export interface StructuralDiff {
  readonly differs: boolean;
  readonly conflicts?: number;
}

/** `sides` are old and new, or else base, first and second. They must be valid, and of one Core version. */
export function structuralDiff(sides: readonly DiffSide[]): StructuralDiff {
  const diff = new Diff(sides.map(({ document }) => document));
  const parts = diff.parts();
  const identities = sides.map(({ digest, document: { id, specVersion, version } }) => ({
    digest,
    id,
    specVersion,
    version,
  }));
  const format = sides.length === 3 ? { threeWayDiffVersion: "1", conflicts: diff.conflicts } : { diffVersion: "1" };
  const decisions = differ(identities.map(({ id }) => id)) && { differentDecisions: true };
  return { ...format, differs: diff.differs, ...decisions, ...diff.sides(identities), ...parts };
}
