import { isDecimal } from "../../json/decimal.ts";
import { equalityKey } from "../../json/stringify.ts";
import { type Json, typeOf } from "../../json/value.ts";

/** How readily a person would believe a value in a witness: the lower the better. */
export const GRADE = { plain: 0, invented: 1, strained: 2, missing: 3, odd: 4 } as const;
export type Grade = (typeof GRADE)[keyof typeof GRADE];

export interface Sample {
  readonly value: Json | undefined;
  readonly grade: Grade;
}

/** The operands of one pointer, by equality key. */
type Operands = ReadonlyMap<string, Json>;

function firstUnused(operands: Operands, make: (turn: number) => Json): Json {
  let turn = 1;
  while (operands.has(equalityKey(make(turn)))) turn++;
  return make(turn);
}

const otherText = (turn: number): string => (turn === 1 ? "other" : `other-${turn}`);

/** The decimal, in a spelling that no operand has: `"5.0"` orders as `"5"` and is not equal to it. */
export function decimalSample(text: string, operands: Operands): Sample {
  const padded = text.includes(".") ? text : `${text}.`;
  const value = firstUnused(operands, (turn) => (turn === 1 ? text : padded + "0".repeat(turn - 1)));
  if (value !== text || text.startsWith("-")) return { value, grade: GRADE.strained };
  return { value, grade: text.includes(".") ? GRADE.invented : GRADE.plain };
}

/** A value that equals no operand, of an operand's type if one is left. For an `ordered` pointer it is no decimal. */
export function otherSample(operands: Operands, ordered: boolean): Sample {
  const values = [...operands.values()];
  const types = new Set(values.map(typeOf));
  const invent = (make: (turn: number) => Json): Sample => ({
    value: firstUnused(operands, make),
    grade: GRADE.invented,
  });
  if (ordered) return { ...invent(otherText), grade: GRADE.odd };
  if (types.has("string")) return invent(values.every(isDecimal) ? String : otherText);
  if (types.has("number")) return invent((turn) => turn);
  if (types.has("array")) return invent((turn) => [otherText(turn)]);
  if (types.has("object")) return invent((turn) => ({ [otherText(turn)]: true }));
  if (!types.has("boolean")) return invent(otherText);
  const left = [true, false].find((value) => !values.includes(value));
  return left === undefined ? { ...invent(otherText), grade: GRADE.odd } : { value: left, grade: GRADE.plain };
}
