import { strToU8, zipSync } from "fflate";
import { unwrap } from "../../diagnostic/testing/unwrap.ts";
import { loadPack } from "../../evaluate/admit.ts";
import { sourceFromText } from "../../json/source.ts";
import { readSheetInputs } from "../read-cases.ts";

/** The text of a pack with one rule for each `[pointer, operator, value]`. */
export function packText(comparisons, extra = {}) {
  return JSON.stringify({
    specVersion: "0.6.0",
    id: "https://example.com/packs/orders",
    version: "1.0.0",
    title: "Orders",
    decision: { intent: "Decide orders.", question: "Is the order accepted?" },
    evidenceRequirements: [{ id: "proof-of-payment", description: "A receipt.", required: false }],
    outcomes: [
      { id: "accept", label: "Accept the order" },
      { id: "hold", label: "Hold for review" },
    ],
    rules: comparisons.map(([path, operator, value], index) => ({
      id: `rule-${index}`,
      description: "A rule.",
      when: { op: "fact", path, operator, value },
      outcome: "hold",
      onUnknown: "ignore",
    })),
    fallbackOutcome: "accept",
    ...extra,
  });
}

export function packOf(comparisons, extra = {}) {
  return unwrap(loadPack(sourceFromText("orders.pack.json", packText(comparisons, extra))).evaluator).pack;
}

export const ORDER_COMPARISONS = [
  ["/order/total", "greater-than", "1000"],
  ["/order/giftWrap", "equals", true],
  ["/buyer/city", "in", ["Zürich", "Oslo"]],
];
export const ORDERS = packOf(ORDER_COMPARISONS);

export function fileOf(content) {
  return { name: "cases.csv", bytes: typeof content === "string" ? strToU8(content) : content };
}

/** Each row's facts, or the refusal's message. */
export function factsOf(content, pack = ORDERS) {
  const read = readSheetInputs(fileOf(content), [pack]);
  return read.ok ? read.value.rows.map(({ inputs }) => inputs[0].facts) : read.refusal.message;
}

export function notesOf(content, pack = ORDERS) {
  return unwrap(readSheetInputs(fileOf(content), [pack])).notes;
}

export function textCell(text) {
  return `<c t="inlineStr"><is><t>${text}</t></is></c>`;
}

export function sheetOf(rows, after = "") {
  return `<worksheet><sheetData>${rows.map((row) => `<row>${row}</row>`).join("")}</sheetData>${after}</worksheet>`;
}

/** Style 1 is a date, 2 a percentage and 3 an amount of money. */
const STYLES =
  '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[Red]#,##0.00 &quot;usd&quot;"/></numFmts>' +
  '<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="10"/><xf numFmtId="164"/></cellXfs></styleSheet>';

/** A workbook from its sheets' XML. */
export function workbookOf(sheets, { hidden = [], properties = "", strings = "", styles = STYLES, level = 6 } = {}) {
  const relations = (items) =>
    `<Relationships>${items.map(([id, type, target]) => `<Relationship Id="${id}" Type="x/${type}" Target="${target}"/>`).join("")}</Relationships>`;
  const names = Object.keys(sheets);
  const entry = (name) => `<sheet name="${name}" r:id="${name}"${hidden.includes(name) ? ' state="hidden"' : ""}/>`;
  const parts = {
    "_rels/.rels": relations([["a", "officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook>${properties}<sheets>${names.map(entry).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations([
      ["s", "styles", "/xl/styles.xml"],
      ["t", "sharedStrings", "strings.xml"],
      ...names.map((name) => [name, "worksheet", `${name}.xml`]),
    ]),
    ...(styles && { "xl/styles.xml": styles }),
    "xl/strings.xml": `<sst>${strings}</sst>`,
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, sheets[name]])),
  };
  const files = Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]));
  return zipSync(files, { level, mtime: "2020-01-01" });
}
