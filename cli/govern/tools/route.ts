import { ok, type Result } from "../../core/diagnostic/result.ts";
import { abbreviate, sanitize } from "../../core/diagnostic/text.ts";
import type { Surroundings } from "../../host/terminal.ts";
import type { Reading } from "../../protocol/jsonrpc/message.ts";
import { deny } from "../denial.ts";
import { MESSAGES } from "../limits.ts";
import { fillAll, fillerFor, inheritedFrom, textsOf } from "../setup/environment.ts";
import { isSafeUrl, type ServerEntry, URL_RULE } from "../setup/shape.ts";
import { childLink, type Link } from "./child-link.ts";
import { httpLink } from "./http-link.ts";

/** A server's entry, with its variables filled in. */
export interface Route {
  link(): Link;
  /** Makes the cause of a failure fit to show and to log. */
  clean(cause: string): string;
}

/** Where a server is, without the arguments, user or query that may hold a credential. */
export function sourceOf(entry: ServerEntry): string {
  return "url" in entry ? entry.url.replace(/\?.*/s, "").replace(/\/\/[^/]*@/, "//") : entry.command;
}

export function routeTo(entry: ServerEntry, { cwd, env }: Surroundings, messages: Reading = MESSAGES): Result<Route> {
  const filler = fillerFor(textsOf(entry), env);
  if (!filler.ok) return filler;
  const { fill, conceal } = filler.value;
  const written = [...(("url" in entry ? entry.headers : entry.env)?.values() ?? [])];
  const literals = written.filter((value) => fill(value) === value);
  const clean = (cause: string): string =>
    sanitize(abbreviate(conceal(cause, literals).replace(/(:\/\/[^\s?]*)\?\S*/g, "$1"), 300));
  if ("command" in entry) {
    const argv = [entry.command, ...(entry.args ?? [])].map(fill);
    const own = { ...inheritedFrom(env), ...fillAll(entry.env, filler.value) };
    return ok({ clean, link: () => childLink({ argv, cwd, env: own }, messages) });
  }
  if (!isSafeUrl(fill(entry.url))) return deny("ENVIRONMENT", `with its variables filled in, \`url\` ${URL_RULE}`);
  return ok({ clean, link: () => httpLink(fill(entry.url), fillAll(entry.headers, filler.value), messages) });
}
