import { expect, test } from "bun:test";
import fc from "fast-check";
import { explain } from "../evaluate/explain.ts";
import { evaluatorOf, fact, factsPack, packWith, rule } from "../evaluate/testing/packs.ts";
import { select } from "../json/pointer.ts";
import { Decimal } from "./decimal.ts";
import { compute, faultsOf, INPUTS } from "./testing/compute.ts";
import { decimalText, factsOf, formulas, MODEL_INPUTS, modelValue, Rational } from "./testing/model.ts";
import { CalendarDate, DateTime, wholeDays, wholeMinutes } from "./time.ts";

const RUNS = Number(process.env.RUNS ?? 600);
const check = (property, scale = 1) =>
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: RUNS * scale });
const anyOf = ({ number, boolean, list }) => fc.oneof(number, boolean, list);
const run = (formula, facts) => compute(formula.text, facts, { inputs: MODEL_INPUTS });
const SLOW = 60_000;

test(
  "formulas agree with the model",
  () => {
    check(
      fc.property(anyOf(formulas({ testsNull: true })), factsOf(), (formula, facts) => {
        expect([formula.text, run(formula, facts)]).toEqual([formula.text, modelValue(formula, facts)]);
      }),
    );
  },
  SLOW,
);

test(
  "decimals agree with rationals",
  () => {
    check(
      fc.property(decimalText, decimalText, (a, b) => {
        const [ours, theirs] = [[a, b].map(Decimal.parse), [a, b].map(Rational.of)];
        for (const operation of ["plus", "minus", "times", "dividedBy"]) {
          if (b !== "0") expect(String(ours[0][operation](ours[1]))).toBe(String(theirs[0][operation](theirs[1])));
        }
        expect(Math.sign(ours[0].compare(ours[1])) || 0).toBe(theirs[0].compare(theirs[1]) || 0);
        expect(String(Decimal.fromNumber(Number(a)))).toBe(String(Decimal.parse(String(Number(a)))));
      }),
      3,
    );
  },
  SLOW,
);

test(
  "dates agree with the platform's calendar",
  () => {
    const instant = fc.date({ min: new Date("0000-01-02"), max: new Date("9999-12-30"), noInvalidDate: true });
    check(
      fc.property(instant, instant, (from, to) => {
        const [start, end] = [from, to].map((date) => DateTime.parse(date.toISOString()));
        expect(start.epochSecond).toBe(Math.floor(from / 1000));
        expect(CalendarDate.fromEpochDay(start.date.epochDay)).toEqual(start.date);
        expect(wholeDays(start, end) || 0).toBe(Math.trunc((to - from) / 86_400_000) || 0);
        expect(wholeMinutes(start, end) || 0).toBe(Math.trunc((to - from) / 60_000) || 0);
      }),
    );
  },
  SLOW,
);

test(
  "leaving out an input never changes a known value into another",
  () => {
    const leaveOut = fc.constantFrom(
      ...["n", "m", "x", "b", "ns"].map((name) => (facts) => ({ ...facts, [name]: null })),
      (facts) => ({ ...facts, ns: facts.ns?.map((item, index) => (index === 0 ? null : item)) }),
    );
    check(
      fc.property(anyOf(formulas({ testsNull: false })), factsOf(), leaveOut, (formula, facts, without) => {
        const [before, after] = [run(formula, facts), run(formula, without(facts))];
        if (Array.isArray(after)) expect(after.map((item, index) => item ?? before[index])).toEqual(before);
        else if (typeof after !== "symbol") expect(after).toBe(before);
      }),
    );
  },
  SLOW,
);

test(
  "Core alone reaches the same disposition from the prepared facts, and needs names absent inputs",
  () => {
    const { number, boolean, list } = formulas({ testsNull: true });
    const when = fc.constantFrom(
      fact("/amount", "greater-than", "1"),
      fact("/amount", "not-equals", "0"),
      fact("/holds", "equals", false),
      fact("/items", "not-equals", []),
      fact("/ns/0", "not-equals", "2"),
      fact("/n", "in", ["0", "1"]),
    );
    const clause = fc.tuple(when, fc.constantFrom("yes", "no"), fc.constantFrom("ignore", "escalate"));
    check(
      fc.property(
        number,
        boolean,
        list,
        fc.array(clause, { minLength: 1, maxLength: 3 }),
        factsOf(),
        (amount, holds, items, clauses, facts) => {
          const members = {
            rules: clauses.map((parts, index) => rule(`r${index}`, ...parts)),
            fallbackOutcome: "maybe",
          };
          const texts = { amount: amount.text, holds: holds.text, items: items.text };
          const seen = evaluatorOf(factsPack({ inputs: MODEL_INPUTS, formulas: texts }, members)).observe(facts).value;
          expect(evaluatorOf(packWith(members)).decide(seen.computation.prepared()).value).toEqual(seen.decision);
          for (const pointer of explain(seen).needs?.facts ?? [])
            expect([pointer, select(facts, pointer) ?? null]).toEqual([pointer, null]);
        },
      ),
      0.5,
    );
  },
  SLOW,
);

test(
  "any text is either a formula that runs, or is refused at a place inside it",
  () => {
    const pieces = [
      ...'( ) [ ] { } , . .. : + - * / ** = != < >= ? " ` \\ /* 0 1.5 1e9 "a" null true 2026-01-01 😀'.split(" "),
      ..."if then else for in return some every satisfies and or not between item year age pay total".split(" "),
      ...["n", "t", "b", "d", "at", "ns", "order", "people", "[]", "[null]", "{a: n}", 'duration("P1D")'],
      ..."sum( min( count( flatten( date( days( substring( split( floor( list_contains( distinct_values(".split(" "),
    ].map((piece) => piece.replace("_", " "));
    const operand = fc.constantFrom(
      "n",
      "t",
      "b",
      "d",
      "at",
      "ns",
      "order",
      "people",
      "null",
      "[]",
      "[null]",
      "[[]]",
      "{a: n}",
    );
    const template = fc.constantFrom(
      ...[
        "$ + $",
        "$ - $",
        "$ = $",
        "$ < $",
        "$ in $",
        "$ in ($, < $)",
        "$[$]",
        "$.age",
        "$.year",
        "[$, $]",
        "-$",
        "$ or $",
      ],
      ...[
        "if $ then $ else $",
        "for x in $, y in $ return y",
        "some x in $ satisfies x",
        "flatten($)",
        "flatten([$, $])",
      ],
      ...["min($)", "max($, $)", "sum($)", "date($)", "list contains($, $)", "distinct values($)", "days($, $)"],
    );
    const { typed } = fc.letrec((tie) => ({
      typed: fc.oneof(
        { maxDepth: 2 },
        operand,
        fc
          .tuple(template, tie("typed"), tie("typed"), tie("typed"))
          .map(([text, ...parts]) => `(${text.replace(/\$/g, () => parts.pop())})`),
      ),
    }));
    const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((chosen) => chosen.join(" "));
    const full = {
      n: 1,
      t: "a",
      b: true,
      d: "2026-01-01",
      at: "2026-01-01T00:00:00Z",
      ns: [1, null],
      order: {},
      people: [{ age: 1 }, null],
    };
    check(
      fc.property(fc.oneof(soup, typed), fc.constantFrom({}, { dialect: "dmn" }), (text, dialect) => {
        const faults = faultsOf(factsPack({ inputs: INPUTS, formulas: { it: text }, ...dialect }));
        for (const { code, at } of faults) expect([code, JSON.stringify(text).includes(at)]).toEqual(["FORMULA", true]);
        if (faults.length === 0) for (const facts of [{}, full]) expect(compute(text, facts, dialect)).toBeDefined();
      }),
      3,
    );
  },
  SLOW,
);
