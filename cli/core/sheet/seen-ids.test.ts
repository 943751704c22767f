import { expect, test } from "bun:test";
import { MATRIX_ROWS } from "../matrix/matrix.ts";
import { SeenIds } from "./seen-ids.ts";

test("every id of a full matrix is told from the others, and later ones are not kept", () => {
  const seen = new SeenIds();
  const ids = Array.from({ length: MATRIX_ROWS + 1 }, (_, index) => `${index % 2 ? "😀" : ""}${index}`);
  expect(ids.filter((id, index) => seen.claim(id, index + 2) !== undefined)).toEqual([]);
  expect(ids.filter((id, index) => seen.claim(id, 1) !== index + 2)).toEqual([String(MATRIX_ROWS)]);
});
