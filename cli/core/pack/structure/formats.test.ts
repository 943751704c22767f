import { expect, test } from "bun:test";
import { isDate, isDateTime } from "./time.ts";
import { isUri } from "./uri.ts";

const words = (text) => text.trim().split(/\s+/);

test("URIs follow RFC 3986", () => {
  const good = words(`
    a: http:// urn:x:y a:/b//c?d?e#f/? a://u:p%40@h%41:80/ a://h:?q a://1.2.3.999
    a://[::] a://[1::]:1 a://[1:2:3:4:5:6:7:8] a://[1:2:3:4:5:6:7::] a://[::1.2.3.4] a://[1:2:3:4:5:6:1.2.3.4] a://[vF.x:y]`);
  const bad = words(`
    /a 1a:b a#b:c a:%4 a:b#c#d a:é a:[x] a://u@v@h a://h:8a a://::1 a://[::1 a://[::1]x a://[] a://[v.x] a://[::1%25e]
    a://[1::2::3] a://[:::] a://[:1::2] a://[1:2:3:4:5:6:7] a://[1:2:3:4::5:6:7:8] a://[12345::] a://[::01.2.3.4] a://[1.2.3.4]`);
  expect(good.filter((text) => !isUri(text))).toEqual([]);
  expect([...bad, "a:b c", "a:b\n", ""].filter(isUri)).toEqual([]);
});

test("dates follow RFC 3339", () => {
  expect(words("0000-02-29 2000-02-29 2026-12-31").filter((text) => !isDate(text))).toEqual([]);
  expect(words("1900-02-29 2026-04-31 2026-00-01 2026-13-01 2026-01-00 2026-1-1").filter(isDate)).toEqual([]);
});

test("a leap second ends a UTC day, and a time has seconds and a zone", () => {
  const accepted = (time) => isDateTime(`2016-12-31${time}`);
  const good = words("T23:59:60Z t23:59:60.5z T15:59:60-08:00 T00:59:60+01:00 T00:00:00-00:00");
  const bad = words("T12:00:60Z T23:59:60+01:00 T23:59:61Z T24:00:00Z T10:00Z T10:00:00 T10:00:00.Z T10:00:00+24:00");
  expect(good.filter((time) => !accepted(time))).toEqual([]);
  expect([...bad, " 10:00:00Z"].filter(accepted)).toEqual([]);
});
