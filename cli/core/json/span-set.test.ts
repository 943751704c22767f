import { expect, test } from "bun:test";
import { SpanSet } from "./span-set.ts";

test("a set finds every repeat and nothing else, however much it has grown", () => {
  const words = Array.from({ length: 30_000 }, (_, index) => `w${(index * 7) % 20_000}`);
  const set = new SpanSet(Buffer.from(words.join("")));
  let end = 0;
  const added = words.map((word) => {
    end += word.length;
    return set.add(end - word.length, end);
  });
  expect([added.indexOf(false), added.lastIndexOf(true)]).toEqual([20_000, 19_999]);
});
