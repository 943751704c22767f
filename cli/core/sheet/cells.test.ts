import { expect, test } from "bun:test";
import { stringify } from "../json/stringify.ts";
import { factsOf, packOf } from "./testing/sheets.ts";

const THRESHOLD = ["greater-than", "10"];

function typed(cell, ...uses) {
  const read = factsOf(`x\n"${cell.replaceAll('"', '""')}"`, packOf(uses.map((use) => ["/x", ...use])));
  return typeof read === "string" ? read : stringify(read[0].x);
}

test.each([
  ["TRUE", [["equals", true]], "true"],
  ["n", [["equals", true]], "false"],
  ["1", [["not-equals", false]], "true"],
  ["$1,200.50", [THRESHOLD], '"1200.50"'],
  ["9007199254740993", [["equals", 3]], "9007199254740993"],
  ["(40)", [["equals", 3]], "-40"],
  ["GOLD\u200b", [["equals", "gold"]], '"gold"'],
  ["Zu\u0308rich", [["equals", "Zürich"]], '"Zürich"'],
  ["GOLD", [["in", ["gold", "Gold"]]], '"GOLD"'],
  ["Möller", [["equals", "Müller"]], '"Möller"'],
  ["серебро", [["equals", "золото"]], '"серебро"'],
  ["007", [["equals", "gold"]], '"007"'],
  ["1.1", [["equals", "1.10"]], '"1.1"'],
  ["no", [["in", ["NO", "SE"]]], '"NO"'],
  ["N/A", [THRESHOLD, ["equals", "n/a"]], '"n/a"'],
  ["12,5", [THRESHOLD, ["equals", "n/a"]], '"12.5"'],
  ["yes", [["in", [true, "pending"]]], "true"],
  ["null", [["equals", null]], "null"],
  ["other", [["equals", null]], '"other"'],
  ['["a", 1.0]', [["equals", ["a"]]], '["a",1.0]'],
])("%s, compared as %j, is %s", (cell, uses, value) => expect(typed(cell, ...uses)).toBe(value));

test.each([
  ["maybe", [["equals", true]], "is not true or false"],
  ["ten", [THRESHOLD], "row 2, column A (`x`): `ten` is not a number"],
  ["15%", [THRESHOLD], "is a percentage"],
  ["1.23457E+11", [THRESHOLD], "has lost some of its digits"],
  ["1.23457E+11", [["equals", "123456789012"]], "has lost some of its digits"],
  ["#N/A", [["equals", "gold"]], "is a spreadsheet error"],
  ["2134", [["equals", "02134"]], "with its zeros dropped"],
  ["3/1/2024", [["equals", "2024-03-01"]], "is not a date as the pack writes them"],
  ["ZÃ¼rich", [["equals", "Zürich"]], "in another encoding"],
  ["ZŸrich", [["equals", "Zürich"]], "in another encoding"],
  ["Z?rich", [["equals", "Zürich"]], "in another encoding"],
  ["çîëîòî", [["equals", "золото"]], "in another encoding"],
  ["1O0", [THRESHOLD, ["equals", "n/a"]], "is not a number"],
  ["1", [["in", [true, 1]]], "fits more than one of the types"],
  ["5", [THRESHOLD, ["equals", 5]], "fits more than one of the types"],
  ["a, b", [["equals", ["a"]]], "is not a JSON array"],
])("%s, compared as %j, is refused: %s", (cell, uses, cause) => expect(typed(cell, ...uses)).toContain(cause));
