import { folderWith } from "../../argv/testing/run.ts";
import { ORDER_COMPARISONS, packText } from "../../core/sheet/testing/sheets.ts";

const pack = JSON.parse(packText(ORDER_COMPARISONS));
pack.rules[0].onUnknown = "escalate";

/** A project whose pack `orders` holds an order over 1000, and cannot decide one without a total. */
export function ordersProject(files = {}, config = {}) {
  const declared = { configVersion: "6", packs: { orders: { path: "orders.json" } }, ...config };
  return folderWith({ "orders.json": pack, "jpack.json": declared, ...files });
}

export function item(id, total) {
  return `${JSON.stringify({ id, facts: { order: { total } } })}\n`;
}

export function parseLines(text) {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}
