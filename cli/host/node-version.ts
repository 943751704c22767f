export type Versions = Readonly<Record<string, string | undefined>>;

/** Bun and Deno report a version of Node too, which says nothing of what they can do. */
export function isNodeBefore(
  major: number,
  minor: number,
  { bun, deno, node = "" }: Versions = process.versions,
): boolean {
  const [itsMajor = 0, itsMinor = 0] = node.split(".").map(Number);
  return !bun && !deno && (itsMajor - major || itsMinor - minor) < 0;
}
