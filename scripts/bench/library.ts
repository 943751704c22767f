// Decisions a second through the public API, beside other engines: bun scripts/bench/library.ts [--peers DIR] [--seed N]
// Bundled for Node 20, it needs --no-turbo-inline-js-wasm-calls: V8 otherwise aborts when the peers run.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { count } from "../../cli/core/diagnostic/text.ts";
import { columns, indent } from "../../cli/report/layout.ts";
import { PEER_PACKAGES, peersIn } from "./peers/engines.ts";
import { jpack } from "./peers/jpack.ts";
import { type Engine, generateCase, generateRules } from "./peers/policy.ts";
import { seeded } from "./random.ts";

// Short rounds, so that some go undisturbed on a busy machine. A slow engine stops once it has had its share of time.
const [CASES, ROUNDS, ROUND_MS, SHARE_MS] = [2000, 300, 3, 2500];

const { values } = parseArgs({ options: { peers: { type: "string" }, seed: { type: "string", default: "1" } } });
const install = `npm install --prefix DIR ${PEER_PACKAGES.join(" ")}`;
if (values.peers !== undefined && !existsSync(join(values.peers, "node_modules"))) {
  console.error(`No packages are installed in ${values.peers}. Make such a folder with:\n  ${install}`);
  process.exit(1);
}
const random = seeded(Number(values.seed));
const rules = generateRules(random);
const cases = JSON.stringify(Array.from({ length: CASES }, () => generateCase(random)));

interface Entrant extends Engine {
  readonly inputs: readonly unknown[];
  readonly answers: readonly string[];
  readonly isAsync: boolean;
  best: number;
  spentMs: number;
}

/** Every engine gets objects fresh from `JSON.parse`, as a service would have them. */
async function enter(engine: Engine): Promise<Entrant> {
  const own = JSON.parse(cases, (_, value) => (typeof value === "number" ? engine.quantity(value) : value));
  const inputs: unknown[] = own.map((input: unknown) => JSON.parse(JSON.stringify(input)));
  const answers: string[] = [];
  for (const input of inputs) answers.push(await engine.decide(input));
  return { ...engine, inputs, answers, isAsync: typeof engine.decide(inputs[0]) !== "string", best: 0, spentMs: 0 };
}

function passOf({ inputs, decide }: Entrant): unknown[] {
  const answers = new Array(inputs.length);
  for (let index = 0; index < inputs.length; index++) answers[index] = decide(inputs[index]);
  return answers;
}

/** An engine that answers with promises has 100 calls in flight, so that it may use its own threads. */
async function asyncPassOf({ inputs, decide }: Entrant): Promise<unknown[]> {
  const answers: unknown[] = [];
  for (let from = 0; from < inputs.length; from += 100)
    answers.push(...(await Promise.all(inputs.slice(from, from + 100).map((input) => decide(input)))));
  return answers;
}

async function runRound(entrant: Entrant): Promise<void> {
  const started = performance.now();
  let decided = 0;
  while (performance.now() - started < ROUND_MS)
    decided += (entrant.isAsync ? await asyncPassOf(entrant) : passOf(entrant)).length;
  const ms = performance.now() - started;
  entrant.best = Math.max(entrant.best, (decided / ms) * 1000);
  entrant.spentMs += ms;
}

const ours = await enter(jpack(rules));
const entrants = [ours];
for (const engine of values.peers === undefined ? [] : peersIn(values.peers, rules)) {
  const peer = await enter(engine);
  const at = peer.answers.findIndex((answer, index) => answer !== ours.answers[index]);
  if (at >= 0) throw new Error(`${peer.name} gives ${peer.answers[at]} for case ${at}, and jpack ${ours.answers[at]}`);
  entrants.push(peer);
}
for (let round = 0; round < ROUNDS; round++) {
  for (const entrant of entrants) if (entrant.spentMs < SHARE_MS) await runRound(entrant);
}

const tally = [...new Set(ours.answers)].sort().map((is) => `${ours.answers.filter((a) => a === is).length} ${is}`);
const rows = entrants.map(({ name, best }) => [
  name,
  `${count(Math.round(best), "decision")} a second`,
  name === ours.name ? "" : `jpack is ${(ours.best / best).toFixed(2)}x`,
]);
console.log(`${rules.length} rules, ${count(CASES, "case")}: ${tally.join(", ")}`);
console.log(indent(columns(rows)).join("\n"));
console.log(
  values.peers === undefined
    ? `To compare with other engines, install them in a folder and pass --peers DIR:\n  ${install}`
    : "All engines agree on every case.",
);
