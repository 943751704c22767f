interface Branch {
  ends: boolean;
  readonly next: Map<string, Branch>;
}

/** How a pointer stands to a set of pointers. */
export interface Kinship {
  /** The set holds it, or something inside it. */
  readonly leadsTo: boolean;
  /** The set holds something that contains it. */
  readonly liesWithin: boolean;
}

/** Each question costs the length of its pointer, however large the set. */
export function kinshipWith(pointers: Iterable<string>): (pointer: string) => Kinship {
  const root: Branch = { ends: false, next: new Map() };
  for (const pointer of pointers) {
    let branch = root;
    for (const token of pointer.split("/")) {
      const next = branch.next.get(token) ?? { ends: false, next: new Map() };
      branch.next.set(token, next);
      branch = next;
    }
    branch.ends = true;
  }
  return (pointer) => {
    let branch = root;
    let liesWithin = false;
    for (const token of pointer.split("/")) {
      liesWithin ||= branch.ends;
      const next = branch.next.get(token);
      if (next === undefined) return { leadsTo: false, liesWithin };
      branch = next;
    }
    return { leadsTo: true, liesWithin };
  };
}
