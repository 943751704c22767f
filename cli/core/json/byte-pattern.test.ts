import { expect, test } from "bun:test";
import { BytePattern, viewOf } from "./byte-pattern.ts";

test("a pattern of any length notices a change in any one of its bytes, and in no other", () => {
  for (let length = 1; length <= 40; length++) {
    const bytes = Uint8Array.from({ length: length + 2 }, (_, index) => 0x41 + index);
    const pattern = new BytePattern(viewOf(bytes), 1, length + 1);
    const matches = [...bytes.keys()].map((at) => pattern.isAt(viewOf(bytes.with(at, 0x20)), 1));
    expect(matches).toEqual([true, ...Array(length).fill(false), true]);
  }
});
