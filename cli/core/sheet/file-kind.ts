import type { Problem } from "../diagnostic/finding.ts";

const SPREADSHEET = /\.(?:csv|tsv|xlsx)$/i;

export function isSpreadsheet(name: string): boolean {
  return SPREADSHEET.test(name);
}

function startsWith(bytes: Uint8Array, signature: string): boolean {
  return [...signature].every((character, at) => bytes[at] === character.charCodeAt(0));
}

/** Content decides, not the name: a workbook saved as `.csv` is still a workbook. */
export function isZip(head: Uint8Array): boolean {
  return startsWith(head, "PK\x03\x04");
}

const BINARY_FORMATS: readonly (readonly [signature: string, name: string])[] = [
  ["\xd0\xcf\x11\xe0", "an old .xls workbook, or a workbook with a password"],
  ["%PDF-", "a PDF document"],
  ["\x1f\x8b", "compressed with gzip"],
  ["PAR1", "a Parquet file"],
  ["\xff\xfe\0\0", "UTF-32 text"],
  ["\0\0\xfe\xff", "UTF-32 text"],
];

/** What a file is, when its first bytes show that it is nothing we read. */
export function foreignFormat(head: Uint8Array): Problem | undefined {
  if (startsWith(head, "version https://git-lfs.")) {
    const hint = "run `git lfs pull`; in GitHub Actions, check out with `lfs: true`";
    return { message: "the file is a Git LFS pointer, and its content has not been fetched", hint };
  }
  const name = BINARY_FORMATS.find(([signature]) => startsWith(head, signature))?.[1];
  if (name === undefined) return undefined;
  return { message: `the file is ${name}`, hint: "save it as CSV UTF-8, or as .xlsx with no password" };
}
