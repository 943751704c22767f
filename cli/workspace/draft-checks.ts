// What an editor asks of a matrix or of facts while they are being written. Nothing is decided.
import {
  badArguments,
  describeProblem,
  EXIT,
  type Failure,
  ok,
  type Result,
  refuse,
} from "../core/diagnostic/result.ts";
import { count } from "../core/diagnostic/text.ts";
import { admitInputs, type LoadedPack } from "../core/evaluate/admit.ts";
import { type TypeWarning, uncomparableFacts } from "../core/evaluate/comparable.ts";
import { extensionFault } from "../core/evaluate/evaluator.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import type { Json } from "../core/json/value.ts";
import { checkMatrix, MATRIX_CONTRACT, type MatrixCheck } from "../core/matrix/contract.ts";
import { MATRIX_BYTES, type Row } from "../core/matrix/matrix.ts";
import { EVALUATED_VERSIONS, type SpecVersion } from "../core/pack/versions.ts";
import { type DocumentRef, documentsFault, readDocument } from "./documents.ts";
import { loadPackFrom } from "./load.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

const DEFAULT_VERSION = "0.2.0-draft";
const MOST_CHECKED_ROWS = 256;
const MOST_FINDINGS = 1024;
const CONTRACT = { experimental: true, contractVersion: "1" } as const;

export interface FactCheck {
  readonly status: "complete" | "unavailable";
  readonly findings: readonly TypeWarning[];
  /** Why it is unavailable. */
  readonly message?: string;
}

function factCheck(
  { evaluator }: LoadedPack,
  facts: Result<Json>,
  supported: readonly string[] | undefined,
): FactCheck {
  const unavailable = ({ refusal }: Failure): FactCheck => ({
    status: "unavailable",
    findings: [],
    message: describeProblem(refusal),
  });
  if (!evaluator.ok) return unavailable(evaluator);
  if (!facts.ok) return unavailable(facts);
  const { pack } = evaluator.value;
  // A pack that declares its inputs refuses a wrong one, and must not be reported as content with it.
  const decided = pack.facts
    ? evaluator.value.decide(facts.value, undefined, supported)
    : extensionFault(pack, supported);
  if (decided && !decided.ok) return unavailable(decided);
  return { status: "complete", findings: uncomparableFacts(pack, facts.value, "some") };
}

async function loadGiven(pack: DocumentRef, workspace: Workspace): Promise<Result<LoadedPack>> {
  const source = readDocument(workspace, pack, DOCUMENT_BYTES);
  return source.ok ? ok(await loadPackFrom(source.value)) : source;
}

interface FactTypesOptions {
  readonly pack: DocumentRef;
  readonly facts: DocumentRef;
  readonly supportedExtensions: readonly string[];
}

export async function checkFactTypes(
  { pack, facts, supportedExtensions }: FactTypesOptions,
  workspace: Workspace,
): Promise<Result<Answer<FactCheck>>> {
  const loaded = documentsFault([pack, facts]) ?? (await loadGiven(pack, workspace));
  if (!loaded.ok) return loaded;
  const source = readDocument(workspace, facts, DOCUMENT_BYTES);
  if (!source.ok) return source;
  const { evaluator } = loaded.value;
  const inputs = evaluator.ok ? admitInputs(evaluator.value.pack, source) : evaluator;
  const { status, ...check } = factCheck(
    loaded.value,
    inputs.ok ? ok(inputs.value.facts) : inputs,
    supportedExtensions,
  );
  const isClean = status === "complete" && check.findings.length === 0;
  return answer({ status, ...CONTRACT, factCheckVersion: "1", ...check }, isClean ? EXIT.ok : EXIT.failed);
}

export function matrixContract(specVersion: SpecVersion = DEFAULT_VERSION): Result<Answer> {
  return answer({ status: "valid", ...CONTRACT, specVersion, contract: MATRIX_CONTRACT });
}

export interface MatrixReport extends Omit<MatrixCheck, "rows"> {
  readonly status: "valid" | "invalid";
  readonly specVersion: string;
  readonly factCheckVersion?: "1";
  readonly factChecks?: readonly (FactCheck & { readonly index: number; readonly id: string })[];
}

function factChecks(loaded: LoadedPack, rows: readonly Row[]): Result<NonNullable<MatrixReport["factChecks"]>> {
  const tooMany = (what: string): Failure =>
    refuse("RESOURCE-FACT-CHECK-LIMIT", EXIT.io, `checking the facts is limited to ${what}`, {
      hint: "check fewer rows",
    });
  if (rows.length > MOST_CHECKED_ROWS) return tooMany(count(MOST_CHECKED_ROWS, "row"));
  const checks = rows.map(({ id, facts, supportedExtensions }, index) => ({
    index,
    id,
    ...factCheck(loaded, ok(facts), supportedExtensions),
  }));
  const found = checks.reduce((sum, { findings }) => sum + findings.length, 0);
  return found > MOST_FINDINGS ? tooMany(count(MOST_FINDINGS, "finding")) : ok(checks);
}

interface ValidateMatrixOptions {
  readonly matrix: DocumentRef;
  readonly pack: DocumentRef | undefined;
  readonly version: SpecVersion | undefined;
}

export async function validateMatrix(
  { matrix, pack, version }: ValidateMatrixOptions,
  workspace: Workspace,
): Promise<Result<Answer<MatrixReport>>> {
  const source = documentsFault([matrix, pack]) ?? readDocument(workspace, matrix, MATRIX_BYTES);
  if (!source.ok) return source;
  const loaded = pack && (await loadGiven(pack, workspace));
  if (loaded && !loaded.ok) return loaded;
  const declared = EVALUATED_VERSIONS.find((known) => known === loaded?.value.specVersion);
  if (version && declared && version !== declared)
    return badArguments(`the pack declares Core ${declared}, not ${version}`);
  const specVersion = version ?? declared ?? DEFAULT_VERSION;
  const { findings, results, rows } = checkMatrix(source.value, specVersion);
  const isValid = findings.length === 0 && rows.length === results.length;
  const checks = isValid && loaded ? factChecks(loaded.value, rows) : undefined;
  if (checks && !checks.ok) return checks;
  const report: MatrixReport = {
    status: isValid ? "valid" : "invalid",
    ...CONTRACT,
    specVersion,
    findings,
    results,
    ...(checks && { factCheckVersion: "1", factChecks: checks.value }),
  };
  return answer(report, isValid ? EXIT.ok : EXIT.failed);
}
