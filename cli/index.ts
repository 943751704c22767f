import { analysisOf } from "./library/analysis.ts";
import type {
  Analysis,
  Graph,
  MatrixRun,
  Pack,
  PackOptions,
  PackTypes,
  ParsedFacts,
  Result,
  TextOptions,
  Untyped,
} from "./library/api.ts";
import { openGraph } from "./library/graph.ts";
import { matrixRunOf } from "./library/matrix.ts";
import { openPack } from "./library/pack.ts";
import { readFacts } from "./library/parsed-facts.ts";
import { published } from "./library/publish.ts";

export type {
  Analysis,
  Decision,
  Disposition,
  ExplainedDecision,
  Graph,
  GraphRun,
  MatrixRun,
  Pack,
  PackTypes,
  ParsedFacts,
  Refusal,
  Result,
} from "./library/api.ts";

/** Validates and compiles a pack. `Types` is what `jpack types` prints for it. */
export function loadPack<Types extends PackTypes = Untyped>(
  text: string | Uint8Array,
  options?: PackOptions,
): Result<Pack<Types>> {
  return published(openPack(text, options)) as Result<Pack<Types>>;
}

/** Reads facts as strict JSON, and rounds no number. */
export function parseFacts(text: string | Uint8Array, options?: TextOptions): Result<ParsedFacts> {
  return readFacts(text, options);
}

/** Runs a JSON matrix, or a spreadsheet if `name` ends in `.csv`, `.tsv` or `.xlsx`. */
export function runMatrix(pack: Pack<PackTypes>, text: string | Uint8Array, options?: TextOptions): Result<MatrixRun> {
  return published(matrixRunOf(pack, text, options));
}

/** Checks a graph against its packs, which are given by the ids that its nodes name. */
export function loadGraph<Types extends PackTypes = Untyped>(
  text: string | Uint8Array,
  packs: { readonly [id: string]: Pack<PackTypes> },
  options?: TextOptions,
): Result<Graph<Types>> {
  return published(openGraph(text, packs, options)) as Result<Graph<Types>>;
}

/** Finds everything that a pack can do, over all inputs. */
export function analyze(pack: Pack<PackTypes>): Result<Analysis> {
  return published(analysisOf(pack));
}
