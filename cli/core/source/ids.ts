/** Core's ids are lower-case words joined by hyphens, with a letter first. `noun` supplies that letter if need be. */
export function slug(text: string, noun: string): string {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const joined = words?.join("-") ?? noun;
  return /^[a-z]/.test(joined) ? joined : `${noun}-${joined}`;
}

/** Hands out names, numbering one that is already taken. */
export class UniqueNames {
  private readonly taken: Set<string>;
  private readonly copies = new Map<string, number>();
  private readonly separator: string;

  constructor(separator: string, taken: Iterable<string> = []) {
    this.separator = separator;
    this.taken = new Set(taken);
  }

  take(wanted: string): string {
    let name = wanted;
    while (this.taken.has(name)) {
      const copy = (this.copies.get(wanted) ?? 1) + 1;
      this.copies.set(wanted, copy);
      name = `${wanted}${this.separator}${copy}`;
    }
    this.taken.add(name);
    return name;
  }
}
