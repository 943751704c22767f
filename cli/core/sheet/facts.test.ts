import { describe, expect, test } from "bun:test";
import { ok } from "../diagnostic/result.ts";
import { unwrap } from "../diagnostic/testing/unwrap.ts";
import { evaluatorOf, factsPack } from "../evaluate/testing/packs.ts";
import { runMatrices } from "../matrix/run.ts";
import { readSheetMatrix, readSheetTests } from "./read-cases.ts";
import { factsOf, fileOf, notesOf, ORDERS, packOf, sheetOf, textCell, workbookOf } from "./testing/sheets.ts";

const RULES = [
  {
    id: "small",
    description: "Small.",
    when: { op: "fact", path: "/size", operator: "less-than", value: "3" },
    outcome: "yes",
    onUnknown: "escalate",
  },
];
const EVALUATOR = evaluatorOf(
  factsPack(
    {
      inputs: {
        filed: "date",
        seen: "date-time",
        assets: "decimal >= 0",
        "home.tenure": 'text "owned", "rented"',
        "members[].born": "date",
        "members[].income[].kind": "text",
        "members[].income[].monthly": "decimal",
        "tags[]": "text",
      },
      formulas: {
        size: "count(members)",
        benefit: "size * 600.5",
        earns: 'some m in members satisfies some i in m.income satisfies i.kind = "1-10"',
      },
      outputs: ["benefit"],
    },
    { rules: RULES },
  ),
);
const PACK = EVALUATOR.pack;

function read(cells) {
  const line = (texts) => texts.map((text) => `"${text.replaceAll('"', '""')}"`).join();
  const facts = factsOf(`id,${line(Object.keys(cells))}\na,${line(Object.values(cells))}`, PACK);
  return typeof facts === "string" ? facts : facts[0];
}

describe("a declared type", () => {
  test.each([
    ...["2026-03-25", "2026/3/25", "2026-03-25 00:00:00", "25/03/2026", "3/25/2026", "25.03.2026"],
    ...["25 March 2026", "Mar 25, 2026", "Wednesday, March 25, 2026", "25. März 2026", "2026年3月25日"],
  ])("%s is a date", (filed) => expect(read({ filed })).toEqual({ filed: "2026-03-25" }));

  test.each([
    [{ filed: "01/02/2026" }, "may mean 2026-02-01 or 2026-01-02"],
    [{ filed: "25/03/26" }, "a full year"],
    [{ filed: "25-Mar" }, "a full year"],
    [{ filed: "46106" }, "is not a date"],
    [{ filed: "2026-03-25 14:00" }, "has a time of day"],
    [{ filed: "2026-03-25T00:00:00+02:00" }, "has a time of day"],
    [{ seen: "2026-03-25 14:00:00" }, "with an offset from UTC"],
    [{ assets: "plenty" }, "is not a number"],
    [{ "members[1].income[1].kind": "10-Jan" }, "may be the pack's `1-10`"],
  ])("%j is refused", (cells, cause) => expect(read(cells)).toContain(cause));

  test("types each cell, whatever the rules read", () => {
    expect(read({ Assets: "$1,200.50", Tenure: "Rented", seen: "2026-03-25 14:00+01", filed: "NULL" })).toEqual({
      assets: "1200.50",
      home: { tenure: "rented" },
      seen: "2026-03-25T14:00:00+01:00",
      filed: null,
    });
  });

  test("a formula takes no column", () => {
    expect(notesOf("assets,size\n1,2", PACK)[0]).toContain("ignored, as the pack does not read it: `size`");
  });

  test.each([
    ['<c s="1"><v>46106</v></c>', "", "2026-03-25"],
    ["<c><v>46106</v></c>", "", "2026-03-25"],
    ["<c><v>44644</v></c>", '<workbookPr date1904="1"/>', "2026-03-25"],
    ["<c><v>2026</v></c>", "", "is not a date"],
    ['<c s="1"><v>46106.5</v></c>', "", "has a time of day"],
  ])("in a workbook, %s %s gives %s", (cell, properties, answer) => {
    const facts = factsOf(workbookOf({ Cases: sheetOf([textCell("filed"), cell]) }, { properties }), PACK);
    expect(facts[0].filed ?? facts).toContain(answer);
  });
});

describe("a list", () => {
  test.each([
    [
      { members: '[{"born": "2000-01-01"}]', tags: "[]" },
      { members: [{ born: "2000-01-01" }], tags: [] },
    ],
    [
      { "Members[2].Born": "2001-01-01", "members[1].born": "2000-01-01", "members[3].born": "" },
      { members: [{ born: "2000-01-01" }, { born: "2001-01-01" }] },
    ],
    [
      { "members[1].income[1].monthly": "5", "members[2].income": "[]", "members[2].income[1].monthly": "" },
      { members: [{ income: [{ monthly: "5" }] }, { income: [] }] },
    ],
    [{ "tags[1]": "a", "tags[2]": "b", "tags[3]": "NULL" }, { tags: ["a", "b"] }],
    [{ "/members/0/born": "2000-01-01" }, { members: [{ born: "2000-01-01" }] }],
    [{ "members[1].born": "2000-01-01", "members[2].name": "Ann" }, { members: [{ born: "2000-01-01" }, {}] }],
    [{ "members[1].born": "" }, {}],
  ])("%j is read", (cells, facts) => expect(read(cells)).toEqual(facts));

  test.each([
    [{ "members[0].born": "2000-01-01" }, "counts from 0"],
    [{ "members[1].born": "", "members[2].born": "2000-01-01" }, "comes after a blank one"],
    [{ "members[1].born": "2000-01-01", members: "[]" }, "another cell gives whole"],
    [{ tags: "a, b" }, "is not a JSON array"],
  ])("%j is refused", (cells, cause) => expect(read(cells)).toContain(cause));

  test("a member without a column is named", () => {
    expect(notesOf("members[1].bron,members[1].income\n,[]", PACK).join()).toMatch(
      /`members\[1\].bron` \(did you mean `members\[1\].born`\?\).*`members\[\].born`$/,
    );
  });
});

describe("expectations", () => {
  const matrix = (...lines) => readSheetMatrix(fileOf(lines.join("\n")), PACK);
  const statuses = (...lines) =>
    unwrap(runMatrices(ok(EVALUATOR), [unwrap(matrix(...lines))])).rows.map(({ status }) => status);

  test("an output matches by value, and a blank cell expects nothing", () => {
    const rows = ['[{}],yes,"$600.50"', '"[{},{}]",yes,"1,201"', "[{}],yes,", "[{}],yes,600", "[{}],yes,null"];
    expect(statuses("members,expect,Expect: Benefit", ...rows)).toEqual([
      "passed",
      "passed",
      "passed",
      "mismatch",
      "mismatch",
    ]);
  });

  test("a row can expect its input to be refused, even for its type", () => {
    const rows = ["-1,,error", "plenty,,malformed-input", ",2026-02-30,error: malformed-input", "1,,error"];
    expect(statuses("assets,filed,expect", ...rows)).toEqual(["passed", "passed", "passed", "mismatch"]);
  });

  test.each([
    ["assets,expect,expect:benfit\n1,yes,1", "names no output of the pack"],
    ["assets,expect,expect:benefit,expect:Benefit\n1,yes,1,1", "is repeated"],
    ["assets,expect,expect:benefit\n1,unresolved,1", "expects no outcome"],
    ["assets,expect,expect:benefit\n1,yes,lots", "`lots` is not a number"],
    ["assets,expect\n#REF!,error", "is a spreadsheet error"],
  ])("%j is refused", (text, cause) => expect(matrix(text).refusal.message).toContain(cause));

  test("several packs share the columns, take none for what they are fed, and have an expectation each", () => {
    const second = packOf([
      ["/order/total", "equals", 5],
      ["/screening", "equals", "hold"],
    ]);
    const subjects = [ORDERS, { ...second, fed: { facts: ["/screening"], evidence: ["proof-of-payment"] } }];
    const nodes = new Map([["screen", ORDERS]]);
    const text = "total,gift wrap,city,evidence:proof-of-payment,expect:screen,expect\n5,,,yes,hold,accept";
    const { rows, notes } = unwrap(readSheetTests(fileOf(text), { subjects, result: second, nodes }, (row) => row));
    expect(notes).toEqual([]);
    expect(rows[0].expectedNodes).toEqual(new Map([["screen", { kind: "outcome", outcomeId: "hold" }]]));
    expect(rows[0].inputs).toEqual([
      { facts: { order: { total: "5" } }, evidence: { "proof-of-payment": "present" } },
      { facts: { order: { total: 5 } }, evidence: undefined },
    ]);
  });
});
