import { expect, test } from "bun:test";
import { readNumber } from "./numbers.ts";

test.each([
  ["1200.50", "1200.50"],
  ["1,200.50", "1200.50"],
  ["$1,200.50", "1200.50"],
  ["1.200,50", "1200.50"],
  ["1 200,50 €", "1200.50"],
  ["1\u202f200,50\u00a0€", "1200.50"],
  ["CHF 1’200.50", "1200.50"],
  ["R$ 1.200,50", "1200.50"],
  ["$5 USD", "5"],
  ["12,34,567.8", "1234567.8"],
  ["1.234.567", "1234567"],
  ["(40)", "-40"],
  ["$(40.00)", "-40.00"],
  ["(40,00 €)", "-40.00"],
  ["-$40", "-40"],
  ["$-40", "-40"],
  ["−40", "-40"],
  ["40-", "-40"],
  ["１２．５", "12.5"],
  ["+007", "7"],
  [".5", "0.5"],
  ["0,125", "0.125"],
  ["1234.567", "1234.567"],
  ["1e-05", "0.00001"],
  ["1.20E+03", "1200"],
  ["90071992547409931.000000000000000001", "90071992547409931.000000000000000001"],
])("%s is %s", (text, decimal) => {
  expect([...new Set(Object.values(readNumber(text)))]).toEqual([decimal]);
});

test("a plain decimal of any length is kept", () => {
  const text = `${"9".repeat(1000)}.125`;
  expect(readNumber(text)).toEqual({ ".": text });
});

test("three digits after a lone mark can be read both ways", () => {
  expect(readNumber("1,200")).toEqual({ ".": "1200", ",": "1.200" });
  expect(readNumber("-1.200 €")).toEqual({ ".": "-1.200", ",": "-1200" });
});

const NOT_NUMBERS = "ten|15%|1,2,3|1,20.5|12 34|1.2.3|1,200.50.1|(-40)|(40|--4|$|-|5k|50¢|$5 €|40 CR|0x10|1.23457E+11";
test.each([...NOT_NUMBERS.split("|"), "NaN", "Infinity", "1e9999", "2024-03-01", "3/4", "1.200 300", "01,200.5"])(
  "%s is not a number",
  (text) => expect(readNumber(text)).toEqual({}),
);
