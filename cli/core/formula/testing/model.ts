// A slow, obvious model of formulas on rationals. Each generator gives a formula's text and what it means, so the
// model shares nothing with the parser, the checker or the decimals.
import fc from "fast-check";
import { MISSING, UNKNOWN } from "./compute.ts";

export class Rational {
  constructor(top: bigint, bottom = 1n) {
    this.top = bottom < 0n ? -top : top;
    this.bottom = bottom < 0n ? -bottom : bottom;
  }

  static of(text: string) {
    const [whole, fraction = ""] = text.split(".");
    return new Rational(BigInt(whole + fraction), 10n ** BigInt(fraction.length));
  }

  plus = (other) => new Rational(this.top * other.bottom + other.top * this.bottom, this.bottom * other.bottom);
  times = (other) => new Rational(this.top * other.top, this.bottom * other.bottom);
  over = (other) => new Rational(this.top * other.bottom, this.bottom * other.top);
  negated = () => new Rational(-this.top, this.bottom);
  minus = (other) => this.plus(other.negated());
  compare = (other) => Math.sign(Number(this.minus(other).top));
  abs = () => (this.top < 0n ? this.negated() : this);
  floor = () => new Rational((this.top - (((this.top % this.bottom) + this.bottom) % this.bottom)) / this.bottom);

  rounded(scale: number, half: "even" | "up") {
    if (this.top < 0n) return this.negated().rounded(scale, half).negated();
    const scaled = this.times(tenTo(scale));
    const below = scaled.floor();
    const side = scaled.minus(below).compare(new Rational(1n, 2n));
    const goesUp = side > 0 || (side === 0 && (half === "up" || below.top % 2n === 1n));
    return new Rational(below.top + (goesUp ? 1n : 0n)).over(tenTo(scale));
  }

  dividedBy(other) {
    if (other.top === 0n) return UNKNOWN;
    const exact = this.over(other);
    if (exact.top === 0n) return exact;
    let scale = 0;
    while (exact.abs().times(tenTo(scale)).compare(tenTo(34)) >= 0) scale--;
    while (exact.abs().times(tenTo(scale)).compare(tenTo(33)) < 0) scale++;
    return exact.rounded(scale, "even");
  }

  toString() {
    let scale = 0;
    while ((this.top * 10n ** BigInt(scale)) % this.bottom !== 0n) scale++;
    const digits = String((this.abs().top * 10n ** BigInt(scale)) / this.bottom).padStart(scale + 1, "0");
    return (this.top < 0n ? "-" : "") + (scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`);
  }
}

function tenTo(power: number) {
  return power < 0 ? new Rational(1n, 10n ** BigInt(-power)) : new Rational(10n ** BigInt(power));
}

const whole = (value: number) => new Rational(BigInt(value));
const isGap = (value) => value === MISSING || value === UNKNOWN;
const strictly =
  (apply) =>
  (...values) =>
    values.some(isGap) ? UNKNOWN : apply(...values);
const ofItems = (apply) => strictly((items) => (items.some(isGap) ? UNKNOWN : apply(items)));
const any = (values) => (values.includes(true) ? true : values.some(isGap) ? UNKNOWN : false);
const not = strictly((value) => !value);
const all = (values) => not(any(values.map((value) => not(value))));
const total = (items) => items.reduce((sum, item) => sum.plus(item), whole(0));
const sorted = (items) => items.toSorted((a, b) => a.compare(b));

/** `template` has $0, $1 and so on for its parts. */
function form(template: string, meaning, ...parts) {
  return fc.tuple(...parts).map((chosen) => ({
    text: template.replace(/\$(\d)/g, (_, index) => chosen[index].text),
    value: (facts) => meaning(...chosen.map((part) => part.value(facts))),
  }));
}

/** The second part is evaluated for each item, with the item as `x`. */
function loop(template: string, meaning, list, body, bind = (item) => ({ x: item })) {
  return fc.tuple(list, body).map(([items, each]) => ({
    text: template.replace(/\$(\d)/g, (_, index) => [items, each][index].text),
    value(facts) {
      const values = items.value(facts);
      return isGap(values)
        ? UNKNOWN
        : meaning(
            values.map((item) => each.value({ ...facts, ...bind(item) })),
            values,
          );
    },
  }));
}

const named = (...names) => fc.constantFrom(...names).map((name) => ({ text: name, value: (facts) => facts[name] }));

/** Many lie about 2^53, where a decimal changes its form. */
export const decimalText = fc
  .tuple(
    fc.oneof(
      { weight: 5, arbitrary: fc.bigInt(-4n, 12n) },
      { weight: 3, arbitrary: fc.bigInt(-100_000n, 100_000n) },
      fc.bigInt(-5n, 5n).map((near) => 2n ** 53n + near),
      fc.bigInt(-(10n ** 16n), 10n ** 16n),
      fc.bigInt(-(10n ** 40n), 10n ** 40n),
    ),
    fc.constantFrom(0, 0, 0, 1, 2, 2, 7, 15, 16, 20),
  )
  .map(([units, scale]) => String(new Rational(units).over(tenTo(scale))));

const COMPARISONS = { "=": [0], "!=": [-1, 1], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1] };

export function formulas({ testsNull, numbers = decimalText }) {
  return fc.letrec((tie) => {
    const n = tie("number");
    const b = tie("boolean");
    const l = tie("list");
    const either = (leaf, ...forms) =>
      fc.oneof(
        { maxDepth: 4, depthIdentifier: "formula", depthSize: "medium" },
        { weight: 3, arbitrary: leaf },
        ...forms,
      );
    const literal = numbers.map((text) => ({ text, value: () => Rational.of(text) }));
    const small = (low, high) =>
      fc.integer({ min: low, max: high }).map((at) => ({ text: String(at), value: () => at }));
    const power = (base, times) => {
      const exact = Array.from({ length: Math.abs(times) }).reduce((product) => product.times(base), whole(1));
      return times < 0 ? whole(1).dividedBy(exact) : exact;
    };
    const choose = (test, yes, no) => (isGap(test) ? UNKNOWN : test ? yes : no);
    const keep = (tests, items) => (tests.some(isGap) ? UNKNOWN : items.filter((_, index) => tests[index]));
    const aboutItem = form(
      "item > $0",
      strictly((limit) => limit),
      named("n", "m"),
    ).map(({ text, value }) => ({
      text,
      value: (facts) => strictly((item, limit) => item.compare(limit) > 0)(facts.item, value(facts)),
    }));
    return {
      number: either(
        fc.oneof(literal, named("n", "m", "x")),
        form(
          "($0 + $1)",
          strictly((p, q) => p.plus(q)),
          n,
          n,
        ),
        form(
          "($0 - $1 * $2)",
          strictly((p, q, r) => p.minus(q.times(r))),
          n,
          n,
          n,
        ),
        form(
          "($0 / $1)",
          strictly((p, q) => p.dividedBy(q)),
          n,
          n,
        ),
        form("($0 ** $1)", strictly(power), n, small(-2, 3)),
        form(
          "(- $0)",
          strictly((p) => p.negated()),
          n,
        ),
        form(
          "abs($0)",
          strictly((p) => p.abs()),
          n,
        ),
        form(
          "floor($0)",
          strictly((p) => p.floor()),
          n,
        ),
        form(
          "ceiling($0)",
          strictly((p) => p.negated().floor().negated()),
          n,
        ),
        form(
          "modulo($0, $1)",
          strictly((p, q) => (q.top === 0n ? UNKNOWN : p.minus(q.times(p.over(q).floor())))),
          n,
          n,
        ),
        form(
          "decimal($0, $1)",
          strictly((p, scale) => p.rounded(scale, "even")),
          n,
          small(-2, 3),
        ),
        form(
          "round half up($0, $1)",
          strictly((p, scale) => p.rounded(scale, "up")),
          n,
          small(-2, 3),
        ),
        form("(if $0 then $1 else $2)", choose, b, n, n),
        form(
          "count($0)",
          strictly((items) => whole(items.length)),
          l,
        ),
        form("sum($0)", ofItems(total), l),
        form(
          "mean($0)",
          ofItems((items) => total(items).dividedBy(whole(items.length))),
          l,
        ),
        form(
          "min($0)",
          ofItems((items) => sorted(items)[0] ?? UNKNOWN),
          l,
        ),
        form(
          "max($0)",
          ofItems((items) => sorted(items).at(-1) ?? UNKNOWN),
          l,
        ),
        form(
          "$0[$1]",
          strictly((items, at) => items.at(at > 0 ? at - 1 : at) ?? UNKNOWN),
          l,
          fc.oneof(small(1, 3), small(-2, -1)),
        ),
      ),
      boolean: either(
        named("b"),
        ...Object.entries(COMPARISONS).map(([sign, orders]) =>
          form(
            `($0 ${sign} $1)`,
            strictly((p, q) => orders.includes(p.compare(q) || 0)),
            n,
            n,
          ),
        ),
        form("($0 or $1 and $2)", (p, q, r) => any([p, all([q, r])]), b, b, b),
        form("not($0)", not, b),
        form(
          "($0 between $1 and $2)",
          strictly((p, low, high) => p.compare(low) >= 0 && p.compare(high) <= 0),
          n,
          n,
          n,
        ),
        form(
          "($0 in (< $1, $2))",
          (p, q, r) => any([strictly(() => p.compare(q) < 0)(p, q), strictly(() => p.compare(r) === 0)(p, r)]),
          n,
          n,
          n,
        ),
        form(
          "list contains($0, $1)",
          strictly((items, p) => ofItems(() => items.some((item) => item.compare(p) === 0))(items)),
          l,
          n,
        ),
        loop("(some x in $0 satisfies $1)", any, l, b),
        loop("(every x in $0 satisfies $1)", all, l, b),
        ...(testsNull ? [form("($0 = null)", (p) => (p === UNKNOWN ? UNKNOWN : p === MISSING), n)] : []),
      ),
      list: either(
        named("ns"),
        form("[$0, $1]", (p, q) => [p, q], n, n),
        loop("(for x in $0 return $1)", (values) => values, l, n),
        loop("$0[$1]", keep, l, aboutItem, (item) => ({ item })),
        form(
          "flatten([$0, $1])",
          strictly((p, q) => [...p, ...q]),
          l,
          l,
        ),
      ),
    };
  });
}

export const MODEL_INPUTS = { n: "decimal", m: "decimal", x: "decimal", b: "boolean", "ns[]": "decimal" };

export function factsOf(numbers = decimalText) {
  const sometimes = (arbitrary) => fc.option(arbitrary, { freq: 7 });
  const number = sometimes(numbers);
  const ns = sometimes(fc.array(number, { maxLength: 3 }));
  return fc.record({ n: number, m: number, x: number, b: sometimes(fc.boolean()), ns });
}

/** The formula's value on these facts, in the form that `compute` gives. */
export function modelValue(formula, facts) {
  const read = (given) => {
    if (given === null) return MISSING;
    return Array.isArray(given) ? given.map(read) : typeof given === "string" ? Rational.of(given) : given;
  };
  const write = (value) => (value instanceof Rational ? String(value) : value);
  const value = formula.value(Object.fromEntries(Object.entries(facts).map(([name, given]) => [name, read(given)])));
  return Array.isArray(value) ? value.map((item) => (isGap(item) ? null : write(item))) : write(value);
}
