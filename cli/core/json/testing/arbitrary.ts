import fc from "fast-check";

const space = fc.constantFrom("", "", "", " ", "\n    ", "\t", "\r\n");
const digits = fc.stringMatching(/^[0-9]{1,18}$/);
const number = fc.oneof(
  fc.constantFrom(
    "0",
    "-0",
    "1",
    "1.5",
    "1.50",
    "0.000001",
    "0.0000001",
    "-0.5",
    "1e3",
    "123456789012345",
    "9007199254740993",
  ),
  fc
    .tuple(fc.constantFrom("", "-"), fc.nat(999), digits)
    .map(([sign, whole, fraction]) => `${sign}${whole}.${fraction}`),
);
const piece = fc.constantFrom(
  "a",
  "b",
  "\\u0061",
  ":",
  ",",
  "{",
  "]",
  '\\"',
  "\\\\",
  "é",
  "😀",
  "\\ud83d\\ude00",
  "\\uD800",
  "\\n",
  "1",
  "__proto__",
);
const string = fc.array(piece, { maxLength: 2 }).map((pieces) => `"${pieces.join("")}"`);
const padded = (arbitrary) => fc.tuple(space, arbitrary, space).map((parts) => parts.join(""));

function value(depth) {
  const scalar = padded(fc.oneof(number, string, fc.constantFrom("true", "false", "null", "7")));
  if (depth === 0) return scalar;
  const inner = value(depth - 1);
  const member = fc.tuple(padded(string), inner).map((parts) => parts.join(":"));
  const array = fc.array(inner, { maxLength: 3 }).map((items) => `[${items}]`);
  const object = fc.array(member, { maxLength: 3 }).map((members) => `{${members}}`);
  return fc.oneof(scalar, array, object);
}

/** JSON text that leans on what a fast reader could get wrong: repeated names, escapes and number spellings. */
export const jsonText = value(4);

export const damaged = (texts) =>
  fc
    .tuple(
      texts,
      fc.nat(),
      fc.nat(2),
      fc.constantFrom("", '"', ",", ":", "\\", "}", "[", "-", "0", ".", "e", "\0", "\u00a0", "\n"),
    )
    .map(([text, position, cut, insert]) => {
      const characters = [...text];
      characters.splice(position % (characters.length + 1), cut, insert);
      return characters.join("");
    });

export const damagedJsonText = damaged(jsonText);

/** The same values in other bytes: the first character of some strings as an escape, and more space. */
export const respelled = (texts) =>
  fc.tuple(texts, fc.integer({ min: 2, max: 5 })).map(([text, period]) => {
    let seen = 0;
    const escaped = (_, first, rest) => `  "\\u${first.charCodeAt(0).toString(16).padStart(4, "0")}${rest}" `;
    return text.replace(/"([^"]?)([^"]*)"/g, (...match) =>
      match[1] && !/^r\d/.test(match[1] + match[2]) && ++seen % period === 0 ? escaped(...match) : match[0],
    );
  });
