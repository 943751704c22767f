import { all, any, fact, factsPack, not, rule } from "../../evaluate/testing/packs.ts";
import { page } from "../../source/testing/pages.ts";
import { dice } from "./dice.ts";

const INPUTS = {
  n: "integer [0..3]",
  m: "integer 0, 2",
  tier: 'text "a", "b", "c"',
  flag: "boolean",
  "xs[]": "integer [0..2]",
};
/** Every value of the domains, and lists enough to tell the formulas apart. */
const VALUES = {
  n: [undefined, 0, 1, 2, 3],
  m: [undefined, 0, 2],
  tier: [undefined, "a", "b", "c"],
  flag: [undefined, true, false],
  xs: [undefined, [], [1], [0, 2], [2, null]],
};

/** `isExact` leaves out all that the analysis takes as a free value. */
export function formulaMaker(seed, isExact) {
  const { times, pick, chance, below } = dice(seed);
  const constant = () => pick(["0", "1", "2", "3", "1.5"]);
  const operator = () => pick(["=", "!=", "<", "<=", ">", ">="]);
  const freeNumber = (depth, names) =>
    pick([
      () => `(${number(depth, names)} ${pick(["+", "-", "*", "/"])} ${number(depth, names)})`,
      () => `${pick(["min", "max"])}(${number(depth, names)}, ${number(depth, names)})`,
      () => `${pick(["count", "sum", "max"])}(${pick(["xs", "xs[item > 0]", "(for x in xs return x * n)"])})`,
      () => `xs[${pick(["1", "-1", "n"])}]`,
    ])();
  function number(depth, names) {
    if (depth === 0 || chance(35))
      return chance(4) ? "(if flag then null else 1)" : pick(["n", "m", constant(), ...names]);
    if (isExact || chance(35))
      return `(if ${truth(depth - 1, names)} then ${number(depth - 1, names)} else ${number(depth - 1, names)})`;
    return freeNumber(depth - 1, names);
  }
  function truth(depth, names) {
    if (depth > 0 && chance(35))
      return `(${truth(depth - 1, names)} ${pick(["and", "or"])} ${truth(depth - 1, names)})`;
    if (depth > 0 && chance(15)) return `not(${truth(depth - 1, names)})`;
    const other = () => (isExact || chance(50) ? constant() : number(depth, names));
    return pick([
      () => `${number(depth, names)} ${operator()} ${other()}`,
      () => `${number(depth, names)} ${operator()} ${other()}`,
      () => `${number(depth, names)} in [${other()}..${other()})`,
      () => `${number(depth, names)} = null`,
      () => pick(["flag", 'tier = "a"', 'tier in ("b", "c")', 'tier in ["a", "c"]']),
      () =>
        isExact
          ? "flag"
          : pick(["(some x in xs satisfies x > n)", "(every x in xs satisfies x = 2)", "list contains(xs, n)"]),
    ])();
  }
  const leaf = () =>
    chance(50)
      ? fact(pick(["/f", "/g", "/n"]), pick(["greater-than", "less-than-or-equal", "equals"]), constant())
      : fact(pick(["/p", "/flag"]), "equals", chance(50));
  const condition = () => pick([leaf, leaf, () => all(leaf(), leaf()), () => any(leaf(), not(leaf()))])();
  const outcome = () => pick(["yes", "no", "maybe"]);
  const parts = {
    f: () => number(2, []),
    g: () => number(2, ["f"]),
    p: () => truth(2, ["f", "g"]),
    outputs: () => (chance(50) ? [pick(["f", "g", "p"])] : undefined),
    rules: () => times(1, 3, (index) => rule(`r${index}`, condition(), outcome(), pick(["ignore", "escalate"]))),
    fallbackOutcome: () => (chance(40) ? outcome() : undefined),
  };

  const numberCell = () =>
    pick([
      () => `${pick(["<", "<=", ">", ">=", ""])} ${constant()}`,
      () => `[${below(2)}..${2 + below(2)})`,
      () => `not(${constant()})`,
      () => (chance(30) ? pick(["null", "null, 0"]) : "-"),
      () => "-",
      () => (isExact ? "0, 3" : pick(["<= m", "> m", "[m..2]", "not(m)", "m, 1"])),
    ])();
  const cellFor = (header) => {
    if (header === "tier") return pick(['"a"', '"b", "c"', 'not("b")', "-"]);
    return header === "flag" ? pick(["true", "false", "-"]) : numberCell();
  };
  const numberOutput = () => pick(["1", "2", "2", chance(30) ? "" : "0", ...(isExact ? [] : ["n", "m + 1"])]);
  const tableOf = (policy, headers, outputs) => ({
    policy,
    headers,
    outputs,
    rows: times(1, 5, () => [
      ...headers.map(cellFor),
      ...outputs.map((name) => (name === "outcome" ? outcome() : numberOutput())),
    ]),
  });

  return {
    inputs: Object.entries(VALUES)
      .filter(([name]) => !isExact || name !== "xs")
      .reduce(
        (sofar, [name, values]) =>
          sofar.flatMap((facts) => values.map((value) => (value === undefined ? facts : { ...facts, [name]: value }))),
        [{}],
      )
      .map((facts) => ({ facts, evidence: {} })),
    parts: () => Object.fromEntries(Object.entries(parts).map(([name, make]) => [name, make()])),
    edit(old) {
      const name = pick(Object.keys(parts));
      return { ...old, [name]: parts[name]() };
    },
    tables() {
      const policy = pick(["unique", "any", "first", "collect sum", "collect count", "collect min", "collect"]);
      const reads = policy === "collect" ? [] : ["t"];
      return {
        t: tableOf(policy, pick([["n"], ["n", "tier"], ["tier", "flag"]]), ["t"]),
        Decision: tableOf(
          pick(["unique", "any", "first"]),
          pick([
            ["n", "tier"],
            [...reads, "flag"],
            [...reads, "n"],
            [isExact ? "m" : "n + m", "tier"],
          ]),
          chance(50) ? ["outcome"] : ["outcome", "amount"],
        ),
      };
    },
    editCell(tables) {
      const name = pick(Object.keys(tables));
      const { headers, rows } = tables[name];
      const [row, column] = [below(rows.length), below(headers.length)];
      return {
        ...tables,
        [name]: { ...tables[name], rows: rows.with(row, rows[row].with(column, cellFor(headers[column]))) },
      };
    },
  };
}

export function isComplete({ facts }) {
  return ["n", "m", "tier", "flag"].every((name) => name in facts) && !facts.xs?.includes(null);
}

export function documentOf({ f, g, p, outputs, ...members }) {
  return factsPack({ inputs: INPUTS, formulas: { f, g, p }, outputs }, members);
}

export function pageOf(tables) {
  const { "xs[]": _, ...inputs } = INPUTS;
  const sections = Object.entries(tables).map(([name, { policy, headers, outputs, rows }]) => [
    `${name} (${policy})`,
    [[...headers, ...outputs.map((output) => `-> ${output}`)], ...rows].map((cells) => cells.join("|")),
  ]);
  return page({
    Inputs: ["Input|Type", ...Object.entries(inputs).map((entry) => entry.join("|"))],
    Outcomes: ["Outcome|Label", "yes|Yes", "no|No", "maybe|Maybe"],
    ...Object.fromEntries(sections),
  });
}
