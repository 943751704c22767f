import type { Pack } from "../../core/pack/pack.ts";

export interface NamedTypes {
  /** The decision id, or the file. */
  readonly id: string;
  /** What the names of its types start with. */
  readonly prefix: string;
  readonly pack: Pack;
}

/** `ExpenseApproval` for `expense-approval`, `packs/expense-approval.pack.json` or `urn:x:expense-approval`. */
function prefixFor(id: string): string {
  const stem = (id.split(/[/\\:]/).findLast(Boolean) ?? "").replace(/(?:\.pack)?\.(?:json|md|xlsx|dmn)$/i, "");
  const words =
    stem
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .match(/[A-Za-z0-9]+/g) ?? [];
  const name = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  return /^[A-Z]/.test(name) ? name : `Pack${name}`;
}

/** A prefix that is already taken gets a number. */
export function nameTypes(packs: readonly Omit<NamedTypes, "prefix">[]): NamedTypes[] {
  const taken = new Set<string>();
  return packs.map(({ id, pack }) => {
    let prefix = prefixFor(id);
    for (let number = 2; taken.has(prefix); number++) prefix = `${prefixFor(id)}_${number}`;
    taken.add(prefix);
    return { id, prefix, pack };
  });
}
