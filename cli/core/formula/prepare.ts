import { abbreviate, sanitize } from "../diagnostic/text.ts";
import { isDecimal } from "../json/decimal.ts";
import { ExactNumber } from "../json/exact-number.ts";
import { arrayIndex, pointerTo } from "../json/pointer.ts";
import { showValue } from "../json/stringify.ts";
import type { Json } from "../json/value.ts";
import { Compiler, type Frame } from "./compile.ts";
import { Decimal } from "./decimal.ts";
import type { Input, InputRecord, InputTree, InputType } from "./extension.ts";
import { INPUT_TYPES } from "./inputs.ts";
import { ITEM_COST, LimitReached } from "./limits.ts";
import { CalendarDate, DateTime } from "./time.ts";
import { RecordValue, type Scalar, Unknown, type Value } from "./value.ts";

/** An input that is not what the pack declares. It is thrown, and the program returns it as a refusal. */
export class InputFault {
  readonly pointer: string;
  /** Follows "must be". */
  readonly allowed: string;
  readonly found: string;
  readonly hint: string | undefined;

  constructor(pointer: string, allowed: string, given: unknown, hint?: string) {
    this.pointer = pointer;
    this.allowed = allowed;
    this.found = describeGiven(given);
    this.hint = hint;
  }
}

/** `positions` holds the position in each list on the way, from which a pointer is made only when one is needed. */
type Read = (given: unknown, positions: number[], frame: Frame) => Value;

interface PartReader {
  /** For a part that is neither absent nor `null`. */
  readonly read: Read;
  readonly absent: (positions: readonly number[], frame: Frame) => Unknown;
}

/** A decimal string of this length has at most 15 digits, so it comes back from a double as it was. */
const SHORT_DECIMAL = 15;

const TYPE_WORDS: Readonly<Record<InputType, string>> = {
  text: "text",
  boolean: "true or false",
  integer: "a whole number",
  decimal: "a number",
  date: "a date such as 2026-03-01",
  "date-time": "a date-time with an offset, such as 2026-03-01T09:30:00Z",
};

function describeGiven(given: unknown): string {
  if (Array.isArray(given)) return "a list";
  if (typeof given === "object" && given !== null && !(given instanceof ExactNumber)) return "an object";
  return typeof given === "bigint" ? "a bigint" : showValue(given as Json);
}

function isOverlong(given: unknown): boolean {
  const text = given instanceof ExactNumber ? given.text : isDecimal(given) ? given : "0";
  return Decimal.parse(text) === undefined;
}

function readDecimal(given: unknown): Decimal | undefined {
  if (typeof given === "number") return Number.isFinite(given) ? Decimal.fromNumber(given) : undefined;
  if (given instanceof ExactNumber) return Decimal.parse(given.text);
  if (!isDecimal(given)) return undefined;
  return given.length <= SHORT_DECIMAL ? Decimal.fromNumber(Number(given)) : Decimal.parse(given);
}

/** Each gives undefined for a value of another type, and for a number with too many digits. */
export const SCALAR_READERS: Readonly<Record<InputType, (given: unknown) => Scalar | undefined>> = {
  text: (given) => (typeof given === "string" ? given : undefined),
  boolean: (given) => (typeof given === "boolean" ? given : undefined),
  decimal: readDecimal,
  integer(given) {
    const value = readDecimal(given);
    return value?.isInteger() ? value : undefined;
  },
  date: (given) => (typeof given === "string" ? CalendarDate.parse(given) : undefined),
  "date-time": (given) => (typeof given === "string" ? DateTime.parse(given) : undefined),
};

/** "a whole number in [1..20]", for a message. */
function describeAllowed({ type, domain, declaration }: Input): string {
  if (domain.kind === "any") return TYPE_WORDS[type];
  const text = sanitize(abbreviate(declaration.trim().slice(type.length).trim(), 400));
  return `${type === "date" || type === "date-time" ? `a ${type}` : TYPE_WORDS[type]} (${text})`;
}

function hintFor(type: InputType, given: unknown): string | undefined {
  if (given === "") return "for a value that is not known, write null or leave it out";
  if (type === "text") return typeof given === "object" ? undefined : `write it as a string: "${String(given)}"`;
  if (typeof given !== "string") return undefined;
  if (type === "boolean") return /^(?:true|false)$/i.test(given) ? `write ${given.toLowerCase()}, unquoted` : undefined;
  if (type === "date") return given.includes("T") ? "leave out the time of day" : undefined;
  return type === "date-time" || isDecimal(given) ? undefined : 'write digits alone, such as 1200.5 or "1200.50"';
}

/** An instance of a class may keep its members where they cannot be seen, and would pass for all missing. */
function isPlainObject(given: unknown): given is Readonly<Record<string, unknown>> {
  if (typeof given !== "object" || given === null) return false;
  const prototype: unknown = Object.getPrototypeOf(given);
  return prototype === Object.prototype || prototype === null;
}

/** Makes the pointer for a place in the tree, from the positions in its lists. */
function pointerMaker(steps: Input["steps"]): (positions: readonly number[]) => string {
  const tokens = steps.map((step) => (step === null ? undefined : pointerTo([step])));
  return (positions) => {
    let list = 0;
    return tokens.reduce((pointer: string, token) => pointer + (token ?? `/${positions[list++]}`), "");
  };
}

function scalarReader(input: Input): Read {
  const { type, domain } = input;
  const pointerAt = pointerMaker(input.steps);
  const read = SCALAR_READERS[type];
  const passes = domain.kind === "any" ? undefined : new Compiler("jpack").tests(domain.tests);
  const wanted = domain.kind === "any" || !domain.negated;
  return (given, positions, frame) => {
    const value = read(given);
    if (value !== undefined && (passes === undefined || passes(value, frame) === wanted)) return value;
    if (INPUT_TYPES[type].kind === "number" && isOverlong(given))
      throw new LimitReached("written digits", pointerAt(positions));
    const hint = value === undefined ? hintFor(type, given) : undefined;
    throw new InputFault(pointerAt(positions), describeAllowed(input), given, hint);
  };
}

function listReader(item: InputTree, steps: Input["steps"]): Read {
  const pointerAt = pointerMaker(steps);
  const { read, absent } = partReader(item, [...steps, null]);
  const level = steps.filter((step) => step === null).length;
  const cost = ITEM_COST + (item.kind === "record" ? item.members.size : 0);
  return (given, positions, frame) => {
    if (!Array.isArray(given)) throw new InputFault(pointerAt(positions), "a list", given);
    const { length } = given;
    frame.spend(length * cost);
    const items = new Array<Value>(length);
    for (let index = 0; index < length; index++) {
      positions[level] = index;
      const value: unknown = given[index];
      items[index] = value === undefined || value === null ? absent(positions, frame) : read(value, positions, frame);
    }
    return items;
  };
}

function recordReader({ members }: InputRecord, steps: Input["steps"]): Read {
  const pointerAt = pointerMaker(steps);
  const names = [...members.keys()];
  const readers = Array.from(members, ([name, tree]) => partReader(tree, [...steps, name]));
  // A pointer such as /items/0 does not say whether it passes through an array or an object.
  const mayBeArray = names.length > 0 && names.every((name) => arrayIndex(name) >= 0);
  return (given, positions, frame) => {
    if (!isPlainObject(given) && !(mayBeArray && Array.isArray(given))) {
      throw new InputFault(pointerAt(positions), "an object", given);
    }
    const object = given as Readonly<Record<string, unknown>>;
    const values = new Array<Value>(names.length);
    for (let index = 0; index < names.length; index++) {
      const name = names[index] as string;
      const { read, absent } = readers[index] as PartReader;
      const value = Object.hasOwn(object, name) ? object[name] : undefined;
      values[index] = value === undefined || value === null ? absent(positions, frame) : read(value, positions, frame);
    }
    return new RecordValue(names, values);
  };
}

function readerFor(tree: InputTree, steps: Input["steps"]): Read {
  switch (tree.kind) {
    case "input":
      return scalarReader(tree.input);
    case "list":
      return listReader(tree.item, steps);
    case "record":
      return recordReader(tree, steps);
  }
}

function partReader(tree: InputTree, steps: Input["steps"]): PartReader {
  const pointerAt = pointerMaker(steps);
  const fixed = steps.includes(null) ? undefined : Unknown.absent(pointerAt([]));
  return {
    read: readerFor(tree, steps),
    absent(positions, frame) {
      frame.spend(ITEM_COST);
      return fixed ?? Unknown.absent(pointerAt(positions));
    },
  };
}

/** Reads the declared inputs out of a caller's facts, each once, and nothing else. It throws an `InputFault`. */
export function inputsReader(tree: InputRecord): (facts: unknown, frame: Frame) => Value {
  const read = recordReader(tree, []);
  return (facts, frame) => read(facts, [], frame);
}
