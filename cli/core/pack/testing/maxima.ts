import { ANNOTATIONS, times } from "./sample.ts";

const A = `/extensions/${ANNOTATIONS}`;

/** Each maximum of the base profile: its code, its value, and an edit of the sample pack to a given size. */
export const MAXIMA = [
  ["MAXITEMS", 8, (size) => ["/escalation/routes", times(size, () => ({ target: { kind: "queue", name: "Q" } }))]],
  ["MAX-PROPERTIES", 16, (size) => [A, Object.fromEntries(times(size, (index) => [`k${index}`, "v"]))]],
  ["MAXITEMS", 16, (size) => [`/rules/0${A}/region`, times(size, String)]],
  ["MAX-LENGTH", 64, (size) => [`/outcomes/0${A}/${"k".repeat(size)}`, "v"]],
  ["MAX-LENGTH", 256, (size) => [`/valueSets/0/entries/0${A}/team`, "😀".repeat(size)]],
  ["MAX-LENGTH", 256, (size) => [`${A}/region/0`, "x".repeat(size)]],
  ["MAXITEMS", 64, (size) => ["/valueSets", times(size, (n) => ({ id: `eu${n || ""}`, entries: [{ value: 1 }] }))]],
  ["MAXITEMS", 512, (size) => ["/valueSets/0/entries", times(size, (value) => ({ value }))]],
];
