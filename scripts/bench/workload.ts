// A seeded project of parcel-routing packs: 24 rules of 3 to 5 conditions over 11 facts, with matrices and a batch.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import writeXlsxFile from "write-excel-file/node";
import { loadPack } from "../../cli/core/evaluate/admit.ts";
import type { Disposition } from "../../cli/core/evaluate/disposition.ts";
import { isDecimal } from "../../cli/core/json/decimal.ts";
import { sourceFromText } from "../../cli/core/json/source.ts";
import { type JsonObject, member } from "../../cli/core/json/value.ts";
import { type Comparison, ORDERED_OPERATORS } from "../../cli/core/pack/pack.ts";
import { type Random, seeded } from "./random.ts";

type Domain = { readonly most: number } | { readonly values: readonly (string | boolean)[] };

const FACTS: readonly (readonly [group: string, name: string, domain: Domain])[] = [
  ["parcel", "service", { values: ["economy", "standard", "express", "overnight", "freight"] }],
  ["parcel", "contents", { values: ["documents", "clothing", "electronics", "batteries", "food", "medicine"] }],
  ["parcel", "insured", { values: [true, false] }],
  ["parcel", "weightKg", { most: 70 }],
  ["parcel", "declaredValue", { most: 9000 }],
  ["sender", "account", { values: ["guest", "personal", "business", "partner"] }],
  ["sender", "verified", { values: [true, false] }],
  ["sender", "openBalance", { most: 20_000 }],
  ["route", "zone", { values: ["city", "national", "border", "overseas"] }],
  ["route", "season", { values: ["normal", "peak"] }],
  ["route", "distanceKm", { most: 4000 }],
];
const OUTCOMES = ["accept", "inspect", "refuse"];
const EVIDENCE = { waybill: "present" };

function comparison(random: Random): Comparison {
  const [group, name, domain] = random.pick(FACTS);
  const leaf = { op: "fact", path: `/${group}/${name}` } as const;
  if ("most" in domain)
    return {
      ...leaf,
      operator: random.pick(ORDERED_OPERATORS),
      value: String((domain.most / 10) * (1 + random.below(9))),
    };
  if (domain.values.length < 5) return { ...leaf, operator: "equals", value: random.pick(domain.values) };
  return { ...leaf, operator: "in", value: domain.values.slice(random.below(4)).slice(0, 2) };
}

export interface GeneratedRule {
  readonly id: string;
  readonly when: { readonly conditions: readonly Comparison[] };
  readonly outcome: string;
  readonly onUnknown: string;
}

function packText(id: string, random: Random): string {
  const rules = Array.from({ length: 24 }, (_, index) => ({
    id: `clause-${index}`,
    description: `Clause ${index} of the tariff.`,
    when: { op: "all", conditions: Array.from({ length: 3 + random.below(3) }, () => comparison(random)) },
    outcome: random.pick(OUTCOMES),
    onUnknown: random.below(5) === 0 ? "escalate" : "ignore",
  }));
  const pack = {
    specVersion: "0.2.0-draft",
    id: `urn:example:${id}`,
    version: "1.0.0",
    title: "Parcel intake",
    decision: { intent: "Exercise the runtime.", question: "Do we take this parcel?" },
    evidenceRequirements: [{ id: "waybill", description: "The signed waybill.", required: true }],
    outcomes: OUTCOMES.map((outcome) => ({ id: outcome, label: outcome })),
    rules,
    fallbackOutcome: "inspect",
    escalation: { triggers: ["conflict", "unknown"], target: { kind: "queue", name: "Depot" } },
  };
  return JSON.stringify(pack, null, 2);
}

/** One fact in a hundred is missing. */
function factsFor(index: number, random: Random): JsonObject {
  const facts: Record<string, Record<string, string | boolean>> = {
    parcel: { tracking: `P${index}` },
    sender: {},
    route: {},
  };
  for (const [group, name, domain] of FACTS) {
    const value = "most" in domain ? (random.below(domain.most * 100) / 100).toFixed(2) : random.pick(domain.values);
    if (random.below(100) > 0) Object.assign(facts[group] ?? {}, { [name]: value });
  }
  return facts;
}

function otherThan({ outcomeId }: Disposition): Disposition {
  const other = OUTCOMES.find((outcome) => outcome !== outcomeId) ?? "";
  return { handoff: { state: "none" }, kind: "outcome", outcomeId: other, reasons: [] };
}

export function writeProject(folder: string, packs: number, rows: number, fails = false): void {
  const random = seeded(7);
  const entries: Record<string, { path: string; matrix: string }> = {};
  for (const name of ["packs", "matrices"]) mkdirSync(join(folder, name), { recursive: true });
  for (let number = 0; number < packs; number++) {
    const id = `depot-${number}`;
    const text = packText(id, random);
    const { evaluator } = loadPack(sourceFromText(id, text));
    const cases = Array.from({ length: rows }, (_, index) => {
      const facts = factsFor(index, random);
      const decision = evaluator.ok ? evaluator.value.decide(facts, EVIDENCE) : evaluator;
      if (!decision.ok) throw new Error(decision.refusal.message);
      return {
        id: `parcel-${index}`,
        facts,
        evidenceAvailability: EVIDENCE,
        expectedDisposition: fails ? otherThan(decision.value.disposition) : decision.value.disposition,
      };
    });
    const entry = { path: `packs/${id}.pack.json`, matrix: `matrices/${id}.matrix.json` };
    entries[id] = entry;
    writeFileSync(join(folder, entry.path), text);
    writeFileSync(join(folder, entry.matrix), JSON.stringify({ cases }, null, 2));
  }
  writeFileSync(join(folder, "jpack.json"), JSON.stringify({ configVersion: "1", packs: entries }, null, 2));
}

const MANY_PACKS = 60;
const MANY_ROWS = 150_000;
/** The most that one graph may have. */
const GRAPH_ROWS = 10_000;

/** 150,000 rows: in one JSON matrix or CSV file, or spread over packs or graphs. All pass, or all fail. */
export function writeRows(folder: string, form: string, result: "passing" | "failing"): void {
  if (form === "packs") {
    writeProject(folder, MANY_PACKS, MANY_ROWS / MANY_PACKS, result === "failing");
    return;
  }
  const random = seeded(13);
  const save = (path: string, text: string): void => writeFileSync(join(folder, path), text);
  for (const name of ["packs", "matrices", "graphs"]) mkdirSync(join(folder, name), { recursive: true });
  const text = packText("depot", random);
  save("packs/depot.pack.json", text);
  const { evaluator } = loadPack(sourceFromText("depot", text));
  const rows = Array.from({ length: MANY_ROWS }, (_, index) => {
    const facts = factsFor(index, random);
    const decision = evaluator.ok ? evaluator.value.decide(facts, EVIDENCE) : evaluator;
    if (!decision.ok) throw new Error(decision.refusal.message);
    const right = decision.value.disposition;
    return { id: `parcel-${index}`, facts, expectedDisposition: result === "passing" ? right : otherThan(right) };
  });
  if (form === "json") {
    save(
      "matrices/depot.matrix.json",
      JSON.stringify({ cases: rows.map((row) => ({ ...row, evidenceAvailability: EVIDENCE })) }),
    );
  } else if (form === "csv") {
    const header = ["id", ...FACTS.map(([group, name]) => `${group}.${name}`), "evidence:waybill", "expect"];
    const lines = rows.map(({ id, facts, expectedDisposition: { kind, outcomeId } }) => {
      const cells = FACTS.map(([group, name]) => member(facts[group], name) ?? "");
      return [id, ...cells, "present", outcomeId ?? kind];
    });
    save("matrices/depot.matrix.csv", [header, ...lines].map((cells) => `${cells.join()}\n`).join(""));
  } else {
    for (let from = 0; from < rows.length; from += GRAPH_ROWS) {
      const id = `flow-${from / GRAPH_ROWS}`;
      const graph = {
        formatVersion: "1",
        id,
        version: "1.0.0",
        nodes: { depot: { pack: "depot" } },
        edges: [],
        result: "depot",
      };
      const cases = rows
        .slice(from, from + GRAPH_ROWS)
        .map(({ facts, ...row }) => ({ ...row, inputs: { depot: { facts, evidence: EVIDENCE } } }));
      save(`graphs/${id}.graph.json`, JSON.stringify(graph));
      save(`matrices/${id}.rows.json`, JSON.stringify({ cases }));
    }
  }
}

export function writeBatch(path: string, lines: number): void {
  const random = seeded(11);
  for (let first = 0; first < lines; first += 20_000) {
    const items = Array.from({ length: Math.min(20_000, lines - first) }, (_, offset) => ({
      id: `parcel-${first + offset}`,
      facts: factsFor(first + offset, random),
      evidence: EVIDENCE,
    }));
    appendFileSync(path, items.map((item) => `${JSON.stringify(item)}\n`).join(""));
  }
}

const SHEET_ROWS = 100_000;

/** The same 100,000 rows as `rows.csv`, and as `rows.xlsx` with numbers, Booleans and shared text as Excel stores them. */
export async function writeSheets(folder: string): Promise<void> {
  const random = seeded(17);
  const header = ["id", ...FACTS.map(([group, name]) => `${group}.${name}`), "evidence:waybill"];
  const rows = Array.from({ length: SHEET_ROWS }, (_, index) => {
    const facts = factsFor(index, random);
    const cells = FACTS.map(([group, name]) => member(facts[group], name) ?? null);
    return [`parcel-${index}`, ...cells, "present"];
  });
  writeFileSync(join(folder, "rows.csv"), [header, ...rows].map((cells) => `${cells.join()}\n`).join(""));
  const stored = rows.map((cells) =>
    cells.map((cell) => (isDecimal(cell) ? Number(cell) : (cell as string | boolean | null))),
  );
  await writeXlsxFile([header, ...stored]).toFile(join(folder, "rows.xlsx"));
}
