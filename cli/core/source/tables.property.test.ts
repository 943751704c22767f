import { expect, test } from "bun:test";
import fc from "fast-check";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { loadPack } from "../evaluate/admit.ts";
import { FORMULA_LANGUAGE } from "../formula/language.ts";
import { convertPack } from "./convert.ts";
import { decision, decisionTable, load, model, page, run, table } from "./testing/pages.ts";

// A cell is its text, and whether a value that is there passes it. Undefined stands for unknown.
const cell = (text, passes, more) => ({ text, passes, ...more });
const ANYTHING = cell("-", () => true, { isAnything: true });
const NULL = cell("null", () => false, { onNull: true });
const NOT_NULL = cell("not(null)", () => true, { onNull: false });
const day = (n) => `2026-01-0${n + 1}`;

const small = fc.integer({ min: 0, max: 3 });
const numberCell = fc.oneof(
  small.map((n) => cell(`${n}`, (x) => x === n, { isLiteral: true })),
  small.map((n) => cell(`< ${n}`, (x) => x < n)),
  small.map((n) => cell(`>= ${n}`, (x) => x >= n)),
  small.map((n) => cell(`(${n}..${n + 2}]`, (x) => x > n && x <= n + 2)),
  small.map((n) => cell(`not(${n}, > 2)`, (x) => x !== n && x <= 2, { isNegated: true })),
  fc.constant(cell("<= limit", (x, { limit }) => (limit === undefined ? undefined : x <= limit), { isNamed: true })),
);
const letter = fc.constantFrom("a", "b", "c");
const textCell = fc.oneof(
  letter.map((t) => cell(`"${t}"`, (x) => x === t, { isLiteral: true })),
  letter.map((t) => cell(`"${t}", "a"`, (x) => x === t || x === "a", { isLiteral: true })),
  letter.map((t) => cell(`not("${t}")`, (x) => x !== t, { isLiteral: true, isNegated: true })),
);
const COLUMNS = [
  { header: "n", type: "number", cells: numberCell, read: (facts) => facts.n },
  { header: "t", type: "string", cells: textCell, read: (facts) => facts.t },
  {
    header: "n + limit",
    type: "number",
    cells: numberCell,
    isComputed: true,
    read: ({ n, limit }) => (Number.isNaN(n + limit) ? undefined : n + limit),
  },
  {
    header: "d",
    type: "date",
    cells: small.map((n) => cell(`> date("${day(n)}")`, (x) => x > day(n))),
    read: (facts) => facts.d,
  },
];

const rowsOf = (outcomes) =>
  fc.array(
    fc.record({
      cells: fc.tuple(
        ...COLUMNS.map(({ cells }) =>
          fc.oneof(
            { arbitrary: fc.constant(ANYTHING), weight: 14 },
            { arbitrary: cells, weight: 12 },
            fc.constantFrom(NULL, NOT_NULL),
          ),
        ),
      ),
      outcome: fc.constantFrom(...outcomes),
      amount: fc.integer({ min: 1, max: 2 }),
    }),
    { minLength: 1, maxLength: 6 },
  );
const sometimes = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 5 });
const cases = fc.array(
  fc
    .record({ n: sometimes(small), limit: sometimes(small), t: sometimes(letter), d: sometimes(small.map(day)) })
    .map((facts) => JSON.parse(JSON.stringify(facts))),
  { minLength: 12, maxLength: 12 },
);

/** Each row's truth, where `onMissing` says what an ordinary cell makes of a missing value. */
function truths(rows, facts, onMissing) {
  return rows.map(({ cells }) => {
    const each = cells.map((cell, at) => {
      const value = COLUMNS[at].read(facts);
      if (cell.isAnything) return true;
      if (value !== undefined) return cell.passes(value, facts);
      if (COLUMNS[at].isComputed) return undefined;
      return (
        cell.onNull ??
        onMissing(
          cell,
          rows.some((row) => row.cells[at].onNull !== undefined),
        )
      );
    });
    return each.includes(false) ? false : each.includes(undefined) ? undefined : true;
  });
}

function holding(rows, truth, policy) {
  const first = truth.findIndex((each) => each !== false);
  if (policy === "first") return first < 0 ? [] : truth[first] && [rows[first]];
  return truth.includes(undefined) ? undefined : rows.filter((_, at) => truth[at]);
}

const ours = (_, hasNull) => (hasNull ? false : undefined);
const SPECIAL = { handoff: "exception-escalation", "not-applicable": "not-applicable" };

function walk(rows, facts, policy) {
  const truth = truths(rows, facts, ours);
  const held = holding(rows, truth, policy);
  const differ = new Set(rows.filter((_, at) => truth[at]).map(({ outcome }) => outcome)).size > 1;
  if (held === undefined) return { result: differ && policy !== "first" ? "conflict+unknown" : "unknown" };
  const [row] = held;
  if (row === undefined) return { result: "no-match" };
  if (held.some(({ outcome }) => outcome !== row.outcome)) return { result: "conflict" };
  if (held.some(({ amount }) => amount !== row.amount)) return { result: "unknown" };
  return SPECIAL[row.outcome]
    ? { result: SPECIAL[row.outcome] }
    : { result: row.outcome, outputs: { amount: `${row.amount}` } };
}

const INPUTS = page({ Inputs: ["Input|Type", "n|integer", "limit|decimal", "t|text", "d|date"] });
const HEADERS = COLUMNS.map(({ header }) => header);
const texts = ({ cells }) => cells.map(({ text }) => text);
const answer = (loaded, facts) => ({ ...run(loaded, facts), values: undefined });

test.each(["first", "unique", "any"])(
  "a Decision under %s, and its JSON, answer as a walk of the rows does",
  (policy) => {
    const outcomes = policy === "first" ? ["yes", "no", "handoff", "not-applicable"] : ["yes", "no"];
    const property = fc.property(rowsOf(outcomes), cases, (rows, inputs) => {
      fc.pre(rows.some(({ outcome }) => !SPECIAL[outcome]));
      const body = rows.map((row) => [...texts(row), row.outcome, row.amount]);
      const loaded = load(
        `${INPUTS}\n## Decision (${policy})\n\n${table([...HEADERS, "-> outcome", "-> amount"], ...body)}\n`,
      );
      unwrap(loaded.evaluator);
      const json = loadPack(
        { name: "p.json", bytes: unwrap(convertPack(loaded, "markdown", "json")) },
        FORMULA_LANGUAGE,
      );
      for (const facts of inputs) {
        expect(answer(loaded, facts)).toEqual(walk(rows, facts, policy));
        expect(answer(json, facts)).toEqual(walk(rows, facts, policy));
      }
    });
    fc.assert(property, { seed: 13, numRuns: 120 });
  },
);

const agreed = (values) => (new Set(values).size === 1 ? values[0] : null);
const FORMULA_POLICIES = {
  first: agreed,
  unique: agreed,
  collect: (values) => values,
  "collect count": (values) => values.length,
  "collect sum": (values) => (values.length ? values.reduce((a, b) => a + b) : null),
  "collect min": (values) => (values.length ? Math.min(...values) : null),
  "collect max": (values) => (values.length ? Math.max(...values) : null),
};
const asStrings = (value) => (Array.isArray(value) ? value.map(String) : value === null ? null : String(value));

test("a table that is a formula has the value that a walk of its rows gives", () => {
  const property = fc.property(
    fc.constantFrom(...Object.keys(FORMULA_POLICIES)),
    rowsOf(["yes"]),
    cases,
    (policy, rows, inputs) => {
      const formula = table([...HEADERS, "-> v"], ...rows.map((row) => [...texts(row), row.amount]));
      const loaded = load(`${INPUTS}\n## v (${policy})\n\n${formula}\n\n${page({ Decision: ["-> outcome", "yes"] })}`);
      for (const facts of inputs) {
        const held = holding(rows, truths(rows, facts, ours), policy);
        expect(run(loaded, facts).values.v).toEqual(
          held ? asStrings(FORMULA_POLICIES[policy](held.map(({ amount }) => amount))) : null,
        );
      }
    },
  );
  fc.assert(property, { seed: 13, numRuns: 150 });
});

/** DMN: a row holds only if each test is true, and null differs from every literal. */
function dmnAnswer(rows, facts, policy) {
  const held = rows.filter(({ cells }) =>
    cells.every((cell, at) => {
      const value = COLUMNS[at].read(facts);
      if (cell.isAnything) return true;
      return value === undefined ? (cell.onNull ?? (cell.isLiteral && cell.isNegated)) : cell.passes(value, facts);
    }),
  );
  const outcomes = held.map(({ outcome }) => outcome);
  if (held.length === 0) return "otherwise";
  if (policy === "PRIORITY") return ["no", "yes"].find((outcome) => outcomes.includes(outcome));
  if (policy === "UNIQUE") return held.length === 1 ? outcomes[0] : null;
  return policy === "FIRST" ? outcomes[0] : agreed(outcomes);
}

test("an answer that a DMN table gives is DMN's, and it gives one whenever DMN does on complete facts", () => {
  const property = fc.property(
    fc.constantFrom("FIRST", "UNIQUE", "ANY", "PRIORITY"),
    rowsOf(["yes", "no"]),
    cases,
    (policy, rows, inputs) => {
      const output = { name: "v", values: '"no", "yes", "otherwise"', fallback: '"otherwise"' };
      const columns = COLUMNS.map(({ header, type }) => `${header}:${type}`);
      const logic = decisionTable(
        policy,
        columns,
        [output],
        rows.map((row) => [...texts(row), `"${row.outcome}"`]),
      );
      const loaded = load(model(decision("Answer", logic)), "m.dmn");
      unwrap(loaded.evaluator);
      const markdown = load(unwrap(convertPack(loaded, "dmn", "markdown")));
      for (const facts of inputs) {
        const { result, values } = run(loaded, facts);
        const wanted = dmnAnswer(rows, facts, policy);
        expect(Object.keys(facts).length === 4 ? [wanted] : [wanted, null]).toContain(values.Answer);
        expect(values.Answer === null ? ["unknown", "conflict", "conflict+unknown"] : [values.Answer]).toContain(
          result,
        );
        expect(run(markdown, facts)).toEqual(run(loaded, facts));
      }
    },
  );
  fc.assert(property, { seed: 13, numRuns: 150 });
}, 60_000);

test("a long `first` table whose rows all overlap stays small, and still never falls through", () => {
  const rows = Array.from({ length: 600 }, (_, at) => [`<= ${at}`, at === 400 ? '"a"' : "-", `band-${at % 7}`]);
  const loaded = load(`${INPUTS}\n## Decision (first)\n\n${table(["n", "t", "-> outcome"], ...rows)}\n`);
  expect(JSON.stringify(loaded.document).split('"op"').length).toBeLessThan(55_000);
  const results = [
    { n: 3 },
    { n: 399 },
    { n: 400 },
    { n: 400, t: "a" },
    { n: 400, t: "b" },
    { n: 599 },
    { n: 600 },
    {},
  ];
  expect(results.map((facts) => run(loaded, facts).result)).toEqual([
    ...["band-3", "band-0", "unknown", "band-1", "band-2", "band-4", "no-match", "unknown"],
  ]);
});
