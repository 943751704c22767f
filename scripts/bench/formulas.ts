// The means test from raw facts, through the library and beside ZEN: bun scripts/bench/formulas.ts [--peers DIR]
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { count } from "../../cli/core/diagnostic/text.ts";
import { loadPack } from "../../cli/index.ts";
import { columns, indent } from "../../cli/report/layout.ts";
import { seeded } from "./random.ts";

const CASES = 2000;
// Short rounds, so that some go undisturbed on a busy machine.
const ROUNDS = 60;
const ROUND_MS = 10;
const PASS_CASES = 100;
/** Lets the JIT finish. ZEN is native code. */
const WARM_UP_PASSES = 50;
/** ZEN answers with promises, and may use its own threads for the calls in flight. */
const IN_FLIGHT = 100;

/** The pack's formulas in ZEN's language, where `$` holds the values so far. */
const ZEN_EXPRESSIONS = {
  size: "len(members)",
  elderly: 'some(members, d(filed).diff(d(#.born), "year") >= 60)',
  income: "flatMap(members, #.income)",
  gross: "sum(map($.income, #.monthly))",
  wages: 'sum(map(filter($.income, #.kind == "wages"), #.monthly))',
  adjusted: "max([0, $.gross - 0.2 * $.wages - 200])",
  excessRent: "max([0, rent - 0.5 * $.adjusted])",
  net: "max([0, $.adjusted - ($.elderly ? $.excessRent : min([$.excessRent, 750]))])",
  povertyLine: "1300 + 450 * ($.size - 1)",
  lowAssets: "assets <= 3000 or ($.elderly and assets <= 4500)",
  lowIncome: "$.net <= $.povertyLine and ($.elderly or $.gross <= 1.3 * $.povertyLine)",
  outcome: '$.lowAssets and $.lowIncome ? "eligible" : "ineligible"',
  benefit: '$.outcome == "eligible" ? max([25, floor(80 + 220 * $.size - 0.3 * $.net)]) : 0',
};

interface Zen {
  createDecision(content: object): {
    evaluate(input: unknown): Promise<{ result: { outcome: string; benefit: number } }>;
  };
}

type Pass = (households: readonly object[]) => string[] | Promise<string[]>;

const random = seeded(1);
const below = (limit: number): number => random.below(limit);
const twoDigits = (limit: number): string => String(1 + below(limit)).padStart(2, "0");

function household(): object {
  const income = (): object => ({ kind: ["wages", "pension", "other"][below(3)], monthly: below(150_000) / 100 });
  const member = (): object => ({
    born: `${1950 + below(75)}-${twoDigits(12)}-${twoDigits(28)}`,
    income: Array.from({ length: below(3) }, income),
  });
  const members = Array.from({ length: 1 + below(5) }, member);
  return { filed: "2026-03-01", assets: below(500_000) / 100, rent: below(2000), members };
}

function jpack(): Pass {
  const pack = loadPack(readFileSync(new URL("../../packs/means-test.pack.json", import.meta.url)));
  if (!pack.ok) throw new Error(pack.refusal.message);
  return (households) =>
    households.map((facts) => {
      const answer = pack.value.decide(facts);
      return answer.ok ? `${answer.value.disposition.outcomeId} ${answer.value.outputs?.benefit}` : answer.refusal.code;
    });
}

function zen(folder: string, inFlight: number): Pass {
  const { ZenEngine }: { ZenEngine: new () => Zen } = createRequire(join(resolve(folder), "package.json"))(
    "@gorules/zen-engine",
  );
  const expressions = Object.entries(ZEN_EXPRESSIONS).map(([key, value]) => ({ id: key, key, value }));
  const decision = new ZenEngine().createDecision({
    nodes: [
      { id: "in", name: "in", type: "inputNode" },
      { id: "means", name: "means", type: "expressionNode", content: { expressions } },
      { id: "out", name: "out", type: "outputNode" },
    ],
    edges: [
      { id: "a", sourceId: "in", targetId: "means" },
      { id: "b", sourceId: "means", targetId: "out" },
    ],
  });
  return async (households) => {
    const answers: string[] = [];
    for (let from = 0; from < households.length; from += inFlight) {
      const results = await Promise.all(
        households.slice(from, from + inFlight).map((facts) => decision.evaluate(facts)),
      );
      for (const { result } of results) answers.push(`${result.outcome} ${result.benefit}`);
    }
    return answers;
  };
}

interface Entrant {
  readonly name: string;
  readonly pass: Pass;
  /** Decisions a second, in its best round. */
  best: number;
  decided: number;
  cpuSeconds: number;
}

async function runRound(entrant: Entrant, households: readonly object[]): Promise<void> {
  const cpuBefore = process.cpuUsage();
  const started = performance.now();
  const before = entrant.decided;
  while (performance.now() - started < ROUND_MS) {
    const from = entrant.decided % CASES;
    entrant.decided += (await entrant.pass(households.slice(from, from + PASS_CASES))).length;
  }
  entrant.best = Math.max(entrant.best, ((entrant.decided - before) / (performance.now() - started)) * 1000);
  const { user, system } = process.cpuUsage(cpuBefore);
  entrant.cpuSeconds += (user + system) / 1e6;
}

function enter(name: string, pass: Pass): Entrant {
  return { name, pass, best: 0, decided: 0, cpuSeconds: 0 };
}

const { peers } = parseArgs({ options: { peers: { type: "string" } } }).values;
// Fresh from `JSON.parse`, as a service would have them.
const households: object[] = JSON.parse(JSON.stringify(Array.from({ length: CASES }, household)));
const ours = enter("jpack", jpack());
const others = peers
  ? [enter("ZEN, one at a time", zen(peers, 1)), enter(`ZEN, ${IN_FLIGHT} in flight`, zen(peers, IN_FLIGHT))]
  : [];

const answers = await ours.pass(households);
for (const other of others) {
  for (const [index, answer] of (await other.pass(households)).entries()) {
    if (answer !== answers[index])
      throw new Error(`ZEN gives ${answer} for case ${index}, and jpack ${answers[index]}`);
  }
}
for (let pass = 0; pass < WARM_UP_PASSES; pass++) await ours.pass(households);
for (let round = 0; round < ROUNDS; round++) {
  for (const entrant of [ours, ...others]) await runRound(entrant, households);
}

const perCpuSecond = ({ decided, cpuSeconds }: Entrant): number => decided / cpuSeconds;
const rows = [ours, ...others].map((entrant) => [
  entrant.name,
  `${count(Math.round(entrant.best), "decision")} a second`,
  entrant === ours ? "" : `jpack is ${(ours.best / entrant.best).toFixed(1)}x`,
  entrant === ours ? "" : `and ${(perCpuSecond(ours) / perCpuSecond(entrant)).toFixed(1)}x by CPU time`,
]);
const eligible = answers.filter((answer) => answer.startsWith("eligible")).length;
console.log(`${count(CASES, "household")}, ${eligible} eligible`);
console.log(indent(columns(rows)).join("\n"));
console.log(
  peers ? "Both agree on every outcome and benefit." : "To compare with ZEN, pass --peers DIR as for `library`.",
);
