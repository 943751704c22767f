import { didYouMean } from "../diagnostic/nearest.ts";
import { listed, quote } from "../diagnostic/text.ts";
import { child, DIAGNOSTIC_LIMIT, type LayerFaults, type Path, pointerOf } from "./layer-faults.ts";

const KINDS = {
  outcome: { code: "UNRESOLVED-OUTCOME", collection: "outcomes" },
  rule: { code: "UNRESOLVED-RULE", collection: "rules" },
  "evidence requirement": { code: "UNRESOLVED-EVIDENCE", collection: "evidenceRequirements" },
  source: { code: "UNRESOLVED-SOURCE", collection: "sources" },
  exception: { code: "UNRESOLVED-EXCEPTION", collection: "exceptions" },
  "value set": { code: "UNRESOLVED-VALUE-SET", collection: "valueSets" },
} as const;

export type NameKind = keyof typeof KINDS;

interface Name {
  readonly kind: NameKind;
  readonly id: string;
  readonly path: Path;
}

/** The names in a document, taken from Core's own positions and never from operands or vendor values. */
export interface Names {
  readonly declarations: Name[];
  readonly references: Name[];
  readonly extensions: Set<string>;
}

// All hints together compare this many spellings at most, so a hostile pack cannot make them slow.
const MOST_COMPARED = 2000;
const MOST_LISTED = 6;

function hintFor({ kind, id }: Name, declarations: readonly Name[], share: number): string {
  const ids = declarations.filter((name) => name.kind === kind).map((name) => name.id);
  const slip = didYouMean(id, ids.slice(0, share));
  if (slip) return slip;
  const other = declarations.find((name) => name.id === id);
  const home = quote(KINDS[kind].collection);
  if (other) return `${quote(id)} is declared in ${quote(KINDS[other.kind].collection)}, not in ${home}`;
  if (ids.length === 0 || ids.length > MOST_LISTED) return `declare it in ${home}`;
  return `use ${listed(ids.map(quote), "or")}, or declare it in ${home}`;
}

export function requiredExtensionPath(index: number): Path {
  return child(child(child(undefined, "metadata"), "requiredExtensions"), index);
}

/** Core §3.3: every id is declared once, and every reference finds one of its kind. */
export function checkReferences(names: Names, requiredExtensions: readonly string[], faults: LayerFaults): void {
  const declared = new Map<NameKind, Map<string, Name>>();
  for (const name of names.declarations) {
    const ids = declared.get(name.kind) ?? new Map<string, Name>();
    declared.set(name.kind, ids);
    const first = ids.get(name.id);
    if (first === undefined) ids.set(name.id, name);
    else {
      faults.add("DUPLICATE-ID", name.path, () => ({
        message: `another ${name.kind} already has the id ${quote(name.id)}`,
        hint: `rename this one, or the one at ${pointerOf(first.path?.parent)}`,
      }));
    }
  }
  const unresolved = names.references.filter(({ kind, id }) => !declared.get(kind)?.has(id));
  const share = MOST_COMPARED / Math.min(unresolved.length + requiredExtensions.length, DIAGNOSTIC_LIMIT);
  for (const name of unresolved) {
    faults.add(KINDS[name.kind].code, name.path, () => ({
      message: `the pack declares no ${name.kind} ${quote(name.id)}`,
      hint: hintFor(name, names.declarations, share),
    }));
  }
  for (const [index, name] of requiredExtensions.entries()) {
    if (names.extensions.has(name)) continue;
    faults.add("MISSING-REQUIRED-EXTENSION", requiredExtensionPath(index), () => ({
      message: `the extension ${quote(name)} is required, but no \`extensions\` object holds it`,
      hint: didYouMean(name, [...names.extensions].slice(0, share)) ?? "give it a value, or stop requiring it",
    }));
  }
}
