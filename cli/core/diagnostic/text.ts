const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const QUOTE_LENGTH = 80;

/** Makes users' text safe for a terminal: nothing in it can move the cursor or reorder a line. */
export function sanitize(text: string): string {
  return text.replace(INVISIBLE, "?");
}

export function abbreviate(text: string, length: number = QUOTE_LENGTH): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** A user's name or id, for use inside a message. */
export function quote(text: string): string {
  return `\`${sanitize(abbreviate(text))}\``;
}

export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(amount)} ${amount === 1 ? noun : plural}`;
}

export function listed(items: readonly string[], conjunction: "and" | "or" = "and"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

export function describeSize(bytes: number): string {
  return bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : count(bytes, "byte");
}

export function quotePath(path: string): string {
  return `\`${sanitize(abbreviate(path, 300))}\``;
}

/** To follow the first of `total` problems. */
export function otherProblems(total: number): string {
  return total > 1 ? `, and ${count(total - 1, "more problem")}` : "";
}
