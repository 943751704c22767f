import { ok, type Result } from "../../core/diagnostic/result.ts";
import { listed, quote } from "../../core/diagnostic/text.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { deny } from "../denial.ts";
import type { ServerEntry } from "./shape.ts";

type Env = Surroundings["env"];

const VARIABLE = /\$\{([A-Za-z_][A-Za-z0-9_]*)\}/g;
const WINDOWS_NEEDS = ["APPDATA", "COMSPEC", "LOCALAPPDATA", "PATHEXT", "SYSTEMROOT", "TEMP", "TMP", "USERPROFILE"];
const INHERITED = ["PATH", "HOME", ...(process.platform === "win32" ? WINDOWS_NEEDS : [])];
/** Shorter values are no secret, and hiding them would garble a message. */
const SHORTEST_SECRET = 4;

export interface Filler {
  fill(text: string): string;
  /** Puts the variables' names back in place of their values, and hides `literals`. */
  conceal(text: string, literals: Iterable<string>): string;
}

type Secret = readonly [value: string, standIn: string];

/** A server may repeat a credential trimmed, escaped or without its scheme. The longest form goes first. */
function concealed(text: string, secrets: readonly Secret[]): string {
  const forms = secrets.flatMap(([value, standIn]) => {
    const bare = value.trim().replace(/^(?:Bearer|Basic|Token) +/i, "");
    const spelled = [bare, JSON.stringify(bare).slice(1, -1), encodeURIComponent(bare)];
    return bare.length < SHORTEST_SECRET ? [] : spelled.map((form): Secret => [form, standIn]);
  });
  forms.sort(([a], [b]) => b.length - a.length);
  return forms.reduce((rest, [form, standIn]) => rest.split(form).join(standIn), text);
}

/** The texts of a server's entry in which variables are filled in. */
export function textsOf(entry: ServerEntry): string[] {
  return "url" in entry
    ? [entry.url, ...(entry.headers?.values() ?? [])]
    : [entry.command, ...(entry.args ?? []), ...(entry.env?.values() ?? [])];
}

function variablesIn(texts: Iterable<string>): string[] {
  return [...new Set([...texts].flatMap((text) => Array.from(text.matchAll(VARIABLE), ([, name = ""]) => name)))];
}

/** Fails if one of `texts` names a variable that is not set: an empty credential is never sent in its place. */
export function fillerFor(texts: Iterable<string>, env: Env): Result<Filler> {
  const values = new Map(variablesIn(texts).map((name) => [name, Object.hasOwn(env, name) ? env[name] : undefined]));
  const unset = [...values].flatMap(([name, value]) => (value === undefined ? quote(name) : []));
  if (unset.length > 0) return deny("ENVIRONMENT", `the environment does not set ${listed(unset, "or")}`);
  return ok({
    fill: (text) => text.replace(VARIABLE, (_, name: string) => values.get(name) ?? ""),
    conceal: (text, literals) =>
      concealed(text, [
        ...Array.from(values, ([name, value = ""]): Secret => [value, `\${${name}}`]),
        ...Array.from(literals, (value): Secret => [value, "…"]),
      ]),
  });
}

export function fillAll(entries: ReadonlyMap<string, string> | undefined, { fill }: Filler): Record<string, string> {
  return Object.fromEntries(Array.from(entries ?? [], ([name, value]) => [name, fill(value)]));
}

export function inheritedFrom(env: Env): Record<string, string> {
  return Object.fromEntries(INHERITED.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])));
}
