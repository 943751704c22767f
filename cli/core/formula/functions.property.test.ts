import { expect, test } from "bun:test";
import fc from "fast-check";
import { evaluatorOf, factsPack } from "../evaluate/testing/packs.ts";

const check = (property) => fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: 2000 });
const textOf = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(""));
const DAY = 86_400_000;
const SLOW = 60_000;

function valuesOf(inputs: object, formulas: object) {
  const evaluator = evaluatorOf(factsPack({ inputs, formulas }));
  return (facts: object) => evaluator.observe(facts).value.computation.values();
}

/** With a slash after every segment, `**` is any number of whole ones. */
function globExpression(pattern: string) {
  const segment = (part: string) =>
    `${part.replace(/[.[]/g, "\\$&").replaceAll("?", "[^/]").replaceAll("*", "[^/]*")}/`;
  const parts = pattern.split("/").map((part) => (part === "**" ? "(?:[^/]*/)*" : segment(part)));
  return new RegExp(`^${parts.join("")}$`, "u");
}

test(
  "glob agrees with a regular expression",
  () => {
    const values = valuesOf({ text: "text", pattern: "text" }, { matches: "glob(text, pattern)" });
    const texts = textOf(["a", "a", "b", ".", "/", "/", "😀", "*", "["], 5);
    const patterns = textOf(["a", "b", ".", "/", "😀", "*", "*", "?", "**/", "/**", "["], 4);
    check(
      fc.property(texts, patterns, (text, pattern) => {
        expect(values({ text, pattern }).matches).toBe(globExpression(pattern).test(`${text}/`));
      }),
    );
  },
  SLOW,
);

test(
  "a text is its two substrings, and their lengths are in code points",
  () => {
    const formulas = {
      length: "string length(text)",
      head: "substring(text, 1, cut)",
      whole: "head + substring(text, cut + 1)",
      last: "substring(text, -1)",
    };
    const values = valuesOf({ text: "text", cut: "integer" }, formulas);
    check(
      fc.property(fc.array(fc.constantFrom("a", "é", "\u0301", "😀", "\n")), fc.nat(6), (points, cut) => {
        const text = points.join("");
        expect(values({ text, cut })).toEqual({
          length: String(points.length),
          head: points.slice(0, cut).join(""),
          whole: cut > points.length ? null : text,
          last: points.at(-1) ?? null,
        });
      }),
    );
  },
  SLOW,
);

/** The ends of months, in leap years and beside them, at an hour that offsets move to another day. */
const moments = fc
  .tuple(
    fc.constantFrom(1999, 2000, 2001, 2004),
    fc.nat(11),
    fc.constantFrom(-2, -1, 0, 1, 15),
    fc.constantFrom(0, 12, 23),
    fc.constantFrom("Z", "-11:00", "+05:45", "+14:00"),
  )
  .map(([year, month, day, hour, offset]) => {
    const clock = new Date(Date.UTC(year, month, day, hour));
    return { clock, text: clock.toISOString().replace("Z", offset) };
  });

/** Counts the anniversaries that are reached. As text, a 31 February lies between its neighbours. */
function monthsByCounting(from: Date, to: Date) {
  if (to < from) return -monthsByCounting(to, from);
  const anniversary = (months: number) =>
    new Date(Date.UTC(from.getUTCFullYear(), from.getUTCMonth() + months)).toISOString().slice(0, 8) +
    from.toISOString().slice(8);
  let months = 0;
  while (anniversary(months + 1) <= to.toISOString()) months++;
  return months;
}

test(
  "whole units go by the clock as written, and minutes by the instants",
  () => {
    const units = ["years", "months", "days", "minutes"];
    const formulas = Object.fromEntries(units.map((unit) => [unit, `${unit}(from, to)`]));
    const values = valuesOf(
      { from: "date-time", to: "date-time" },
      { ...formulas, day: "to.day", isLater: "to > from" },
    );
    check(
      fc.property(moments, moments, (from, to) => {
        const months = monthsByCounting(from.clock, to.clock);
        const passed = Date.parse(to.text) - Date.parse(from.text);
        expect(values({ from: from.text, to: to.text })).toEqual({
          years: String(Math.trunc(months / 12)),
          months: String(months),
          days: String(Math.trunc((to.clock - from.clock) / DAY)),
          minutes: String(passed / 60_000),
          day: String(to.clock.getUTCDate()),
          isLater: passed > 0,
        });
      }),
    );
  },
  SLOW,
);

test(
  "a date moves by months to the nearest day of that month, and then by days",
  () => {
    const values = valuesOf({ from: "date", by: "text" }, { moved: "from + duration(by)" });
    check(
      fc.property(moments, fc.constantFrom(1, -1), fc.nat(30), fc.nat(400), ({ clock }, sign, months, days) => {
        const dayOf = (month, day) =>
          Date.UTC(clock.getUTCFullYear(), clock.getUTCMonth() + sign * months + month, day);
        const moved = Math.min(dayOf(0, clock.getUTCDate()), dayOf(1, 0)) + sign * days * DAY;
        const facts = { from: clock.toISOString().slice(0, 10), by: `${sign < 0 ? "-" : ""}P${months}M${days}D` };
        expect(values(facts).moved).toBe(new Date(moved).toISOString().slice(0, 10));
      }),
    );
  },
  SLOW,
);
