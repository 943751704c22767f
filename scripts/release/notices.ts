// Third-party notices, gathered from the files that a build really took code from.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./folders.ts";

export const NOTICES_FILE = "THIRD-PARTY-NOTICES.txt";

const PACKAGE_FOLDER = /^.*[/\\]node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)(?:$|[.-])/i;
/** The MCP SDK's files are bundles themselves, and mark each package that they hold in this way. */
const EMBEDDED = /^\/\/#region \S*\/\.pnpm\/(@?[^@/]+)@([^_/]+)/gm;
/** Packages that publish no licence file, with what their package.json declares. */
const DECLARED = new Map([["@cfworker/json-schema", "MIT licence; https://github.com/cfworker/cfworker"]]);
/** What a package's licence file leaves out of the licences that its package.json declares. */
const OMITTED = new Map([
  ["pako", "It holds a port of zlib, by Jean-loup Gailly and Mark Adler, under https://zlib.net/zlib_license.html"],
]);

const read = (...path: string[]): string => readFileSync(join(...path), "utf8").replaceAll("\r\n", "\n");

function section(title: string, text: string): string {
  return `${"=".repeat(78)}\n${title}\n${"=".repeat(78)}\n\n${text.trim()}\n`;
}

function licenceText(name: string, folder: string): string {
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => LICENCE_FILE.test(file)) : [];
  const texts = files.sort().map((file) => read(folder, file).trim());
  if (texts.length > 0) return [...texts, OMITTED.get(name) ?? ""].join("\n\n");
  const declared = DECLARED.get(name);
  if (declared) return `${declared}\nThe package publishes no licence file.`;
  throw new Error(`${name} is bundled, but ${folder} holds no licence file`);
}

/** The notices of every package that one of `inputs` belongs to, or embeds. */
export function packageNotices(inputs: readonly string[]): string {
  const texts = new Map<string, string>();
  function add(name: string, version: string, folder: string): void {
    if (!texts.has(`${name} ${version}`)) texts.set(`${name} ${version}`, licenceText(name, folder));
  }
  for (const input of new Set(inputs)) {
    const folder = PACKAGE_FOLDER.exec(input)?.[0];
    if (folder === undefined) continue;
    const { name, version }: { name: string; version: string } = JSON.parse(read(folder, "package.json"));
    add(name, version, folder);
    for (const [, marked = "", embeddedVersion = ""] of read(input).matchAll(EMBEDDED)) {
      const embedded = marked.replace("+", "/");
      add(embedded, embeddedVersion, join(ROOT, "node_modules", embedded));
    }
  }
  const sections = [...texts.keys()].sort().map((title) => section(title, texts.get(title) ?? ""));
  return ["jpack holds code from the following works, each under its own licence.\n", ...sections].join("\n");
}

/** Bun's binary packages carry no licence file. Its statement, with the libraries it links, ships in bun-types. */
export function bunNotice(): string {
  const types = join(ROOT, "node_modules/bun-types");
  const { version }: { version: string } = JSON.parse(read(types, "package.json"));
  const statement = read(types, "docs/project/license.mdx").replace(/^---\n.*?\n---\n/s, "");
  const preface = [
    "The executable is the Bun runtime (https://github.com/oven-sh/bun) with jpack compiled into it, less the parts",
    "that jpack does not call. To run jpack on a Bun that you have relinked, use its npm package or its source.",
    `Bun's licence statement follows, as published in bun-types ${version}.`,
  ];
  return section(`Bun ${Bun.version}`, `${preface.join("\n")}\n${statement}`);
}
