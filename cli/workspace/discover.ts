import { didYouMean } from "../core/diagnostic/nearest.ts";
import { ok, type Result } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import { sorted } from "../core/json/order.ts";
import { ID } from "../core/json/shape.ts";
import type { Files } from "../host/files.ts";
import type { Declarations, StrayFile } from "./project.ts";
import { isScenario } from "./scenario-files.ts";

const PACK_ENDINGS = [".pack.json", ".pack.md", ".pack.xlsx", ".dmn"];
const ROWS_ENDINGS = [".rows.json", ".rows.csv", ".rows.tsv", ".rows.xlsx"];
const MATRIX_ENDINGS = [".matrix.json", ".matrix.csv", ".matrix.tsv", ".matrix.xlsx"];
/** Files that someone probably meant as a pack, a graph or tests. */
const MEANT =
  /\.(?:json|jsonc|jsonl|csv|tsv|xlsx?|xlsm|ods|numbers|dmn)$|\.(?:pack|matrix|graph|rows)(?:\.|$)(?!.*(?:~|\.md|\.bak|\.orig)$)/i;
/** What editors, office programs, merge tools and file systems leave beside a file. */
const LITTER = [
  /^\./,
  /^~\$/,
  /^#.*#$/,
  /~$|~RF\w+\.tmp$/i,
  /\.(?:sw[a-p]|tmp|temp|bak|orig|rej|save|autosave|crswap|crdownload|part|kate-swp)(?:\.\d+)?$/i,
  /___jb_(?:tmp|old|bak)___$/,
  /\.sb-\w+-\w+$/,
  // A Windows stream that was copied as a file. WSL writes its colon as U+F03A.
  /\.\w+[:\uf03a][\w.$:]+$|Zone\.Identifier$/,
];

/** What `packs sign` adds to the name of a pack. */
const SIGNATURE_ENDING = ".sig.json";

function isLitter(name: string): boolean {
  return LITTER.some((pattern) => pattern.test(name));
}

const TESTS = /\.(?:matrix\.(?:json|csv|tsv|xlsx)|rows\.json)$/i;
const DEEPEST = 4;
const NAMING = "with an id of lower-case words joined by hyphens; tests go in matrices/";

/** Tests that have been filed in a subfolder. Anything else there, such as old packs, is the user's own business. */
function testsBelow(folder: Files, parent: string, name: string, depth: number): string[] {
  const inner = depth > DEEPEST ? undefined : folder.list(`${parent}/${name}`);
  return (inner?.ok ? inner.value : [])
    .filter((entry) => !isLitter(entry))
    .flatMap((entry) => {
      if (TESTS.test(entry)) return `${name}/${entry}`;
      return MEANT.test(entry) ? [] : testsBelow(folder, parent, `${name}/${entry}`, depth + 1);
    });
}

function namesIn(folder: Files, name: string): Result<string[]> {
  if (!folder.exists(name)) return ok([]);
  const names = folder.list(name);
  if (!names.ok) return names;
  const seen = names.value.filter((entry) => !isLitter(entry) && !entry.endsWith(SIGNATURE_ENDING));
  return ok(seen.flatMap((entry) => (MEANT.test(entry) ? entry : testsBelow(folder, name, entry, 1))));
}

function idsEndingIn(names: readonly string[], ending: string): string[] {
  const stems = names.filter((name) => name.endsWith(ending)).map((name) => name.slice(0, -ending.length));
  return sorted(stems.filter((stem) => ID.test(stem)));
}

/** Each id's file. Where it has several, the first ending wins, and the others are strays. */
function packFilesIn(names: readonly string[]): Map<string, string> {
  const files = new Map<string, string>();
  for (const ending of PACK_ENDINGS) {
    for (const id of idsEndingIn(names, ending)) if (!files.has(id)) files.set(id, id + ending);
  }
  return files;
}

function strayPacks(names: readonly string[], files: ReadonlyMap<string, string>): StrayFile[] {
  const used = new Set(files.values());
  return names
    .filter((name) => !used.has(name))
    .map((name) => {
      const twin = files.get(packFilesIn([name]).keys().next().value ?? "");
      const detail = twin
        ? `has the same id as ${quote(twin)}, so it is not used (keep one of them in packs/)`
        : `is not named <id>.pack.json, .pack.md, .pack.xlsx or .dmn, ${NAMING}`;
      return { path: `packs/${name}`, detail: `${quote(name)} ${detail}` };
    });
}

function strayMatrix(name: string, packIds: readonly string[], graphIds: readonly string[]): string {
  if (name.includes("/")) return "tests in a subfolder would never run (move the file into matrices/ itself)";
  const wanted = [
    ...packIds.flatMap((id) => MATRIX_ENDINGS.map((ending) => id + ending)),
    ...graphIds.flatMap((id) => ROWS_ENDINGS.map((ending) => id + ending)),
  ];
  const hint =
    didYouMean(name, wanted) ?? "name it <pack id>.matrix or <graph id>.rows, and then .json, .csv, .tsv or .xlsx";
  return `${quote(name)} belongs to no pack or graph, so its rows would never run (${hint})`;
}

/** The declarations of a project without jpack.json, from the names of its files. */
export function discover(folder: Files): Result<Declarations> {
  const [inPacks, inMatrices, inGraphs] = [
    namesIn(folder, "packs"),
    namesIn(folder, "matrices"),
    namesIn(folder, "graphs"),
  ];
  if (!inPacks.ok) return inPacks;
  if (!inMatrices.ok) return inMatrices;
  if (!inGraphs.ok) return inGraphs;
  const packFiles = packFilesIn(inPacks.value);
  const packIds = sorted(packFiles.keys());
  const graphIds = idsEndingIn(inGraphs.value, ".graph.json");
  const unclaimed = new Set(inMatrices.value.filter((name) => !isScenario(name)));
  // Windows programs often write an extension in capitals.
  const claim = (name: string): string[] =>
    [name, name.replace(/[a-z]+$/, (extension) => extension.toUpperCase())]
      .filter((one) => unclaimed.delete(one))
      .map((one) => `matrices/${one}`);
  const packs = packIds.map((id) => ({
    id,
    path: `packs/${packFiles.get(id)}`,
    matrices: MATRIX_ENDINGS.flatMap((ending) => claim(id + ending)),
    facts: [],
    evidence: [],
  }));
  const graphs = graphIds.map((id) => {
    const [rows, ...moreRows] = ROWS_ENDINGS.flatMap((ending) => claim(id + ending));
    return { id, path: `graphs/${id}.graph.json`, rows, ...(moreRows.length > 0 && { moreRows }) };
  });
  const strayFiles = [
    ...strayPacks(inPacks.value, packFiles),
    ...inGraphs.value
      .filter((name) => !graphIds.some((id) => name === `${id}.graph.json`))
      .map((name) => ({ path: `graphs/${name}`, detail: `${quote(name)} is not named <id>.graph.json, ${NAMING}` })),
    ...Array.from(unclaimed, (name) => ({ path: `matrices/${name}`, detail: strayMatrix(name, packIds, graphIds) })),
  ];
  return ok({ configVersion: "", packs, graphs, requireReviewed: false, requireComparableFacts: false, strayFiles });
}
