import { choiceHint, didYouMean } from "../diagnostic/nearest.ts";
import { grouped, quote } from "../diagnostic/text.ts";
import { describeType, isArray, isObject, type Json, type JsonObject, member, typeOf } from "../json/value.ts";
import type { ExtensionFault, FactsExtension, FormulaLanguage, Input, InputRecord, RuleRead } from "./extension.ts";
import { type Definition, FormulaReader, pointerIn } from "./formulas.ts";
import { addInput, memberTypes, pointerOfSteps, readDeclaration, stepsOf } from "./inputs.ts";
import { MOST_FORMULAS, MOST_INPUTS, MOST_NESTING } from "./limits.ts";
import type { Dialect } from "./parser.ts";
import { compileProgram } from "./program.ts";
import { ruleFaults } from "./rule-reads.ts";
import { FormulaFault } from "./syntax.ts";
import type { Type } from "./type.ts";

const VERSION = "1";
const MEMBERS = ["version", "dialect", "inputs", "formulas", "conditions", "outputs"];
const MOST_MEMBERS = { inputs: MOST_INPUTS, formulas: MOST_FORMULAS, conditions: 20 * MOST_FORMULAS };
const CONSTANTS = ["true", "false", "null"];

function shapeFaults(value: Json): ExtensionFault[] {
  const faults: ExtensionFault[] = [];
  const fault = (tokens: readonly string[], message: string, hint?: string, part?: "name"): void => {
    faults.push({ code: "SHAPE", pointer: pointerIn(...tokens), message, hint, part });
  };
  if (!isObject(value)) {
    fault([], `\`jpack.facts\` must be an object, not ${describeType(typeOf(value))}`);
    return faults;
  }
  if (member(value, "version") !== VERSION) {
    fault(["version"], `this jpack reads version "${VERSION}" of \`jpack.facts\``, `write "version": "${VERSION}"`);
    return faults;
  }
  for (const name of Object.keys(value).filter((name) => !MEMBERS.includes(name))) {
    fault([name], `\`jpack.facts\` has no member ${quote(name)}`, choiceHint(name, MEMBERS), "name");
  }
  for (const [name, most] of Object.entries(MOST_MEMBERS)) {
    const section = Object.hasOwn(value, name) ? value[name] : {};
    if (!isObject(section)) fault([name], `${quote(name)} must be an object, with a member for each name`);
    else if (Object.keys(section).length > most) fault([name], `a pack has at most ${grouped(most)} ${name}`);
  }
  const { dialect = "dmn", outputs = [] } = value;
  if (dialect !== "dmn") fault(["dialect"], 'the only dialect is "dmn"', "otherwise leave it out");
  if (!isArray(outputs) || outputs.some((name) => typeof name !== "string")) {
    fault(["outputs"], "`outputs` must be an array of formulas' names");
  }
  return faults;
}

function entriesOf(value: JsonObject, section: keyof typeof MOST_MEMBERS): [string, Json][] {
  return Object.entries((member(value, section) ?? {}) as JsonObject);
}

function readInput(name: string, declaration: Json, dialect: Dialect, tree: InputRecord): Input | ExtensionFault {
  const fault = (message: string, hint: string | undefined, part?: ExtensionFault["part"]): ExtensionFault => {
    return { code: "INPUT", pointer: pointerIn("inputs", name), message, hint, part };
  };
  const steps = stepsOf(name);
  if (steps === undefined) {
    const hint = "write a dotted path such as `order.items[].price`, or a JSON Pointer";
    return fault(`${quote(name)} is not the name of an input`, hint, "name");
  }
  if (steps.length > MOST_NESTING) return fault(`an input lies at most ${MOST_NESTING} deep`, undefined, "name");
  if (typeof declaration !== "string") return fault("an input's type must be a string", 'such as "decimal >= 0"');
  const read = readDeclaration(declaration, dialect);
  if (read instanceof FormulaFault) return fault(read.message, read.hint, read.span);
  const input = { name, steps, pointer: pointerOfSteps(steps), declaration, ...read };
  const other = addInput(tree, input);
  if (other === undefined) return input;
  const hint = "each place in the facts is one value, one record or one list";
  return fault(`the inputs ${quote(other.name)} and ${quote(name)} cannot both be`, hint, "name");
}

function definitionsIn(value: JsonObject): Definition[] {
  return (["formulas", "conditions"] as const).flatMap((section) =>
    entriesOf(value, section).map(([name, definition]) => {
      return { name, definition, isCondition: section === "conditions", pointer: pointerIn(section, name) };
    }),
  );
}

/** A formula is a member at the top of the prepared facts, so its name must be free there. */
function nameFaults(definitions: readonly Definition[], tree: InputRecord): ExtensionFault[] {
  const taken = new Set(tree.members.keys());
  return definitions.flatMap(({ name, pointer }): ExtensionFault[] => {
    const isTaken = taken.size === taken.add(name).size;
    if (!isTaken && name.trim() !== "" && !CONSTANTS.includes(name)) return [];
    const message = isTaken ? `${quote(name)} is already an input or a formula` : `${quote(name)} cannot be a name`;
    return [{ code: "FORMULA", pointer, part: "name", message, hint: "give this formula another name" }];
  });
}

function outputFaults(outputs: readonly string[], known: ReadonlySet<string>): ExtensionFault[] {
  const seen = new Set<string>();
  return outputs.slice(0, known.size + 1).flatMap((name, index): ExtensionFault[] => {
    const fault = { code: "OUTPUT", pointer: pointerIn("outputs", index) } as const;
    if (seen.size === seen.add(name).size) return [{ ...fault, message: `${quote(name)} is already an output` }];
    if (known.has(name)) return [];
    const hint = didYouMean(name, known) ?? "an output is the name of a formula";
    return [{ ...fault, message: `the pack has no formula ${quote(name)}`, hint }];
  });
}

/** Each stage runs only if those before it found nothing, so that one mistake is reported once. */
function read(json: Json, reads: readonly RuleRead[], evidence: readonly string[]): FactsExtension | ExtensionFault[] {
  const misshapen = shapeFaults(json);
  if (misshapen.length > 0) return misshapen;
  const value = json as JsonObject;
  const dialect = Object.hasOwn(value, "dialect") ? "dmn" : "jpack";
  const tree: InputRecord = { kind: "record", members: new Map() };
  const declared = entriesOf(value, "inputs").map(([name, declaration]) => readInput(name, declaration, dialect, tree));
  const definitions = definitionsIn(value);
  const misdeclared = [...declared.filter((input) => "code" in input), ...nameFaults(definitions, tree)];
  if (misdeclared.length > 0) return misdeclared;

  const inputTypes = memberTypes(tree);
  const inputs = declared.filter((input) => "steps" in input);
  const reader = new FormulaReader(definitions, { dialect, inputs: inputTypes, evidence }, inputs);
  reader.checkAll();
  if (reader.faults.length > 0) return reader.faults;

  const types = new Map([...inputTypes, ...reader.checked.map(({ name, body }) => [name, body.type] as const)]);
  const outputs = (member(value, "outputs") ?? []) as readonly string[];
  const misused = [
    ...outputFaults(outputs, new Set([...reader.formulas, ...inputTypes.keys()])),
    ...ruleFaults(reads, { kind: "record", members: types }),
  ];
  if (misused.length > 0) return misused;
  return {
    dialect,
    inputs,
    tree,
    formulas: reader.checked,
    names: [...reader.formulas],
    outputs: outputs.map((name) => ({ name, type: types.get(name) as Type })),
    language: FORMULA_LANGUAGE,
  };
}

/** The one way into this folder for loading a pack. Whoever imports it loads the whole language. */
export const FORMULA_LANGUAGE: FormulaLanguage = { read, compile: compileProgram };
