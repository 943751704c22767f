// A counter's `when`, as a `jpack.facts` with one formula. It loads the formula language, so import it lazily.
import type { ExtensionFault, FactsExtension, InputType } from "../../core/formula/extension.ts";
import { FORMULA_LANGUAGE } from "../../core/formula/language.ts";
import { usesOf } from "../../core/formula/program.ts";
import { typeInWords } from "../../core/formula/type.ts";
import { pointerTo } from "../../core/json/pointer.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { COMMON_FACTS, type Declaration, declarationsIn } from "./fact-types.ts";

const FORMULA = "counts";
const MENTION = /(?<![\w.])(?:arguments|decimal|supplied|caller\.claims)(?:\.[A-Za-z_]\w*)+/g;
const MOST_GUESSED = 4;

export type WhenFault = Pick<ExtensionFault, "message" | "hint" | "part">;

/** Whether one name is the other, or a place inside it. */
function overlaps(a: string, b: string): boolean {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  return longer.startsWith(shorter) && /^(?:$|[.[])/.test(longer.slice(shorter.length));
}

/** Where two tools disagree about a name, the first has its way. */
function merged(declarations: readonly Declaration[]): Declaration[] {
  const kept: Declaration[] = [];
  for (const declaration of declarations)
    if (!kept.some(([name]) => overlaps(name, declaration[0]))) kept.push(declaration);
  return kept;
}

function candidatesFor(name: string): Declaration[] {
  if (name.startsWith("decimal.")) return [[name, "decimal"]];
  if (name.startsWith("supplied.")) return [[name, "boolean"]];
  const types: readonly InputType[] = ["text", "decimal", "boolean"];
  return [...types.map((type): Declaration => [name, type]), [`${name}[]`, "text"]];
}

/** Every way to give each of the names a type, the likeliest first. */
function guesses(names: readonly string[]): Declaration[][] {
  return names.reduce<Declaration[][]>(
    (ways, name, index) => {
      const candidates = candidatesFor(name).slice(0, index < MOST_GUESSED ? undefined : 1);
      return ways.flatMap((way) => candidates.map((candidate) => [...way, candidate]));
    },
    [[]],
  );
}

function read(text: string, inputs: readonly Declaration[]): FactsExtension | WhenFault {
  const value = { version: "1", inputs: Object.fromEntries(inputs), formulas: { [FORMULA]: text } };
  const extension = FORMULA_LANGUAGE.read(value, [], []);
  if (!("tree" in extension)) return extension[0] ?? { message: "it cannot be read" };
  const type = extension.formulas[0]?.body.type;
  if (type === undefined || type.kind === "boolean") return extension;
  return { message: `it must be true or false, but is ${typeInWords(type)}`, hint: "compare it with something" };
}

/** An argument of the wrong type makes the formula unknown, so only those that it uses are read. */
function usedInputs({ inputs, formulas }: FactsExtension): Declaration[] {
  const used = formulas.flatMap(({ body }) => [...usesOf(body).inputs]);
  return inputs
    .filter(({ steps }) =>
      used.some((pointer) => `${pointerTo(steps.map((step) => step ?? 0))}/`.startsWith(`${pointer}/`)),
    )
    .map(({ name, type }) => [name, type]);
}

/**
 * `definitions` are those of the counter's tools, and undefined for a hook or a tool that is not pinned. An argument
 * has the type that a schema gives it. Failing that, it and any claim have the type that fits the formula.
 */
export function compileWhen(
  text: string,
  definitions: readonly (JsonObject | undefined)[],
): ((facts: JsonObject) => boolean) | WhenFault {
  const schemas = definitions.map((definition) => definition?.inputSchema);
  const typed = schemas.flatMap((schema) => declarationsIn(schema, "arguments"));
  const mirrored = typed
    .filter(([, type]) => type === "decimal")
    .map(([name, type]): Declaration => [name.replace("arguments", "decimal"), type]);
  const known = merged([...COMMON_FACTS, ...typed, ...mirrored]);
  const mayExist = (name: string): boolean => {
    const [fact, argument = ""] = name.split(".");
    return (
      fact === "caller" ||
      schemas.some((schema) => schema === undefined || JSON.stringify(schema).includes(`"${argument}"`))
    );
  };
  const untyped = [...new Set(text.match(MENTION))].filter(
    (name) => mayExist(name) && !known.some(([other]) => overlaps(name, other)),
  );
  let firstFault: WhenFault | undefined;
  for (const guess of guesses(untyped)) {
    const whole = read(text, merged([...known, ...guess]));
    const extension = "tree" in whole ? read(text, usedInputs(whole)) : whole;
    if ("tree" in extension) {
      const program = FORMULA_LANGUAGE.compile(extension, [`/${FORMULA}`]);
      return (facts) => {
        const computed = program(facts, undefined);
        return !computed.ok || computed.value.read(0) !== false;
      };
    }
    firstFault ??= extension;
  }
  return firstFault ?? { message: "it cannot be read" };
}
