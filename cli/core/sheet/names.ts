import { tokensOf } from "../json/pointer.ts";
import { factUses } from "../pack/fact-uses.ts";
import type { Pack } from "../pack/pack.ts";
import { fold } from "./literals.ts";

/** What a header may name. It is ambiguous when `fits` holds several, and names nothing when it is empty. */
export type Meaning =
  | { readonly role: "id" | "origin" | "expect" }
  | { readonly role: "evidence"; readonly fits: readonly string[] }
  // `whole` is the pointer whose every segment the header gives, where there is exactly one.
  | { readonly role: "fact"; readonly fits: readonly string[]; readonly whole?: string | undefined };

/** The evaluator looks no deeper, and a header names no more segments than this. */
const MOST_SEGMENTS = 128;

/** Case, spaces, `_` and `-` never matter. */
export function nameKey(text: string): string {
  return fold(text).replace(/[\s_-]/g, "");
}

function pathKey(segments: readonly string[]): string {
  return nameKey(segments.join("")).replace(/[./[\]]/g, "");
}

/** The column names that some packs give a meaning to. */
export class Names {
  readonly pointers: readonly string[];
  readonly evidence: readonly string[];
  private readonly byEnding = new Map<string, string[]>();

  constructor(packs: readonly Pack[]) {
    this.pointers = [...new Set(packs.flatMap(factUses).map(({ path }) => path))];
    this.evidence = [...new Set(packs.flatMap((pack) => pack.evidenceRequirements).map(({ id }) => id))];
    for (const pointer of this.pointers) {
      const segments = tokensOf(pointer);
      if (segments.length > MOST_SEGMENTS) continue;
      for (const key of new Set(segments.map((_, from) => pathKey(segments.slice(from))))) {
        this.byEnding.set(key, [...this.endingIn(key), pointer]);
      }
    }
    this.byEnding.delete("");
  }

  endingIn(key: string): readonly string[] {
    return this.byEnding.get(key) ?? [];
  }

  meaningOf(header: string): Meaning {
    const key = nameKey(header);
    if (key === "id" || key === "origin" || key === "expect") return { role: key };
    if (key.startsWith("evidence:")) {
      const fits = this.evidence.filter((id) => `evidence:${nameKey(id)}` === key);
      const exact = fits.filter((id) => id === header.slice(header.indexOf(":") + 1).trim());
      return { role: "evidence", fits: exact.length > 0 ? exact : fits };
    }
    const isPointer = header.startsWith("/");
    if (isPointer && this.pointers.includes(header)) return { role: "fact", fits: [header] };
    const path = pathKey(isPointer ? tokensOf(header) : [header]);
    const fits = this.endingIn(path);
    const alike = fits.filter((pointer) => pathKey(tokensOf(pointer)) === path);
    const spelled = alike.filter((pointer) => tokensOf(pointer).join(".") === header);
    const whole = spelled.length > 0 ? spelled : alike;
    if (isPointer) return { role: "fact", fits: whole };
    return { role: "fact", fits, whole: whole.length === 1 ? whole[0] : undefined };
  }
}
