import { expect, test } from "bun:test";
import { MAXIMA } from "./testing/maxima.ts";
import { edited, findingsIn, samplePack } from "./testing/sample.ts";

test.each(MAXIMA)("%s past %d, or past twice that when extended", (code, most, edit) => {
  for (const [profile, allowed] of [
    [undefined, most],
    ["base", most],
    ["extended", most * 2],
  ]) {
    const sized = ([pointer, value]) => findingsIn(edited(samplePack(), { "/profile": profile, [pointer]: value }));
    expect(sized(edit(allowed))).toEqual([]);
    expect(sized(edit(allowed + 1))).toEqual([`${code} ${edit(allowed + 1)[0]}`]);
  }
});
