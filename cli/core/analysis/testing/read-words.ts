import { select } from "../../json/pointer.ts";
import { equalityKey } from "../../json/stringify.ts";
import { sitesOf } from "../../pack/sites.ts";

const VALUE = String.raw`(?:"[^"]*"|true|false|null|\d+|\[\S*\]|\{\S*\}|\{\})`;
const STATE = `(?:missing|present|(?:not )?a decimal string|(?:not )?(?:one of (?:${VALUE}, )*)?${VALUE})`;
const TOKEN = new RegExp(
  String.raw` *(?:([()]|and|or|always)|evidence (\S+) is (\w+(?: or (?:absent|unknown))?)|(/\S+) (?:([<>=]+) ([\d.]+)|is (${STATE}(?: or ${STATE})*)))`,
  "y",
);
const isDecimal = (value) => typeof value === "string" && /^\d+(\.\d+)?$/.test(value);

function isInState(value, state) {
  if (state === "missing" || value === undefined) return state === "missing" && value === undefined;
  if (state.startsWith("not ")) return !isInState(value, state.slice(4));
  if (state === "present" || state === "a decimal string") return state === "present" || isDecimal(value);
  return JSON.parse(`[${state.replace("one of ", "")}]`).some((item) => equalityKey(item) === equalityKey(value));
}

function truthOf([, , requirement, states, path, operator, threshold, described], { facts, evidence }) {
  if (requirement) return states.split(" or ").includes(evidence[requirement] ?? "unknown");
  const value = select(facts, path);
  if (described) return described.split(" or ").some((state) => isInState(value, state));
  return isDecimal(value) && operator.includes("<=>"[Math.sign(value - threshold) + 1]);
}

/** A set's name must mean one thing, in all of `packs` that use it. */
function membersOf(id, packs) {
  const uses = packs.flatMap((pack) => sitesOf(pack)).filter(({ comparison }) => comparison.valueSet === id);
  const meanings = new Set(
    uses.map(({ comparison }) => comparison.value.map((item) => JSON.stringify(item)).join(", ")),
  );
  if (meanings.size !== 1) throw new Error(`the set ${id} has ${meanings.size} meanings`);
  return [...meanings][0];
}

/** Reads a region's words as a person would. Undefined if they say that they leave something out. */
export function readWords(words, packs) {
  const when = words.replace(/in the set (\w+)/g, (_, id) => `one of ${membersOf(id, packs)}`);
  if (/other ways|further condition|too many|more\)/.test(when)) return undefined;
  const tokens = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < when.length; ) {
    const token = TOKEN.exec(when);
    if (!token) throw new Error(`cannot read: ${when}`);
    tokens.push(token);
  }
  return (input) => {
    let at = 0;
    const atom = () => {
      const token = tokens[at++];
      return token[1] === "(" ? group() : token[1] === "always" || truthOf(token, input);
    };
    // Takes in the closing bracket too. `and` and `or` never meet without brackets.
    const group = () => {
      const truths = [atom()];
      const joins = new Set();
      for (let join = tokens[at++]?.[1]; join && join !== ")"; join = tokens[at++]?.[1]) {
        if (joins.add(join).size > 1) throw new Error(`ambiguous: ${when}`);
        truths.push(atom());
      }
      return joins.has("or") ? truths.includes(true) : !truths.includes(false);
    };
    return group();
  };
}
