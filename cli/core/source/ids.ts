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

/** A short stand-in for a long text, which changes when the text does (FNV-1a). */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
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
