import { nearest } from "../core/diagnostic/nearest.ts";
import { quote } from "../core/diagnostic/text.ts";
import type { Registry, RegistryEntry } from "../door/command.ts";

export interface Match {
  /** The longest run of words that is a command or a group of commands. */
  readonly path: string;
  readonly command: RegistryEntry | undefined;
  /** The arguments without those words. */
  readonly rest: readonly string[];
  /** The arguments from the word at which matching stopped. */
  readonly strays: readonly string[];
}

/** Each command under its long name and its alias. */
export function spellings({ sections }: Registry): Map<string, RegistryEntry> {
  const known = new Map<string, RegistryEntry>();
  for (const entry of Object.values(sections).flat())
    known.set(entry.name, entry).set(entry.alias ?? entry.name, entry);
  return known;
}

/** Finds the command's words, which flags may precede or come between. */
export function matchCommand(known: ReadonlyMap<string, RegistryEntry>, args: readonly string[]): Match {
  const names = [...known.keys()];
  const opens = (path: string): boolean => names.some((name) => name.startsWith(`${path} `));
  const rest: string[] = [];
  let path = "";
  let at = 0;
  for (; at < args.length && args[at] !== "--" && (path === "" || opens(path)); at++) {
    const word = args[at] as string;
    const longer = `${path} ${word}`.trimStart();
    const mayBeValue = /^--(?!(?:pretty|help|no-color|version)$)[^=]+$/.test(args[at - 1] ?? "");
    if (!word.includes(" ") && word !== "" && (known.has(longer) || opens(longer))) path = longer;
    else if (/^-./.test(word) || mayBeValue) rest.push(word);
    else break;
  }
  return { path, command: known.get(path), rest: [...rest, ...args.slice(at)], strays: args.slice(at) };
}

export function suggestCommand(known: ReadonlyMap<string, RegistryEntry>, typed: string): string {
  const shortest = [...known.keys()].sort((a, b) => a.length - b.length);
  const wordsOf = (text: string): string[] => text.split(/[ -]/).map((word) => word.replace(/s$/, ""));
  const sharing = (has: (word: string, words: string[]) => boolean): string | undefined =>
    shortest.find((name) => wordsOf(typed).every((word) => has(word, wordsOf(name))));
  const related =
    sharing((word, words) => words.includes(word)) ?? sharing((word, words) => nearest(word, words) !== undefined);
  const guess = nearest(typed, shortest) ?? (related && (known.get(related)?.alias ?? related));
  return guess === undefined ? "`jpack help` lists the commands" : `did you mean ${quote(`jpack ${guess}`)}?`;
}
