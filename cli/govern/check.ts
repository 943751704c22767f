// What is wrong with a setup that loads: facts that its calls cannot supply, and pins or variables that it lacks.

import type { Finding } from "../core/diagnostic/finding.ts";
import { listed, quote } from "../core/diagnostic/text.ts";
import { compile } from "../core/evaluate/evaluator.ts";
import { decidingLeaves } from "../core/evaluate/observation.ts";
import type { Input } from "../core/formula/extension.ts";
import { type Checked, partsOf } from "../core/formula/syntax.ts";
import { fedPointers } from "../core/graph/graph.ts";
import { locator } from "../core/json/locate.ts";
import { pointerTo, tokensOf } from "../core/json/pointer.ts";
import type { Pack, Rule } from "../core/pack/pack.ts";
import { sitesOf } from "../core/pack/sites.ts";
import type { Surroundings } from "../host/terminal.ts";
import { pinnedDefinition } from "./judge/facts.ts";
import { declaredArguments } from "./judge/names.ts";
import { indexedList, supplyObstacle, typeObstacle } from "./judge/supply.ts";
import { fillerFor, textsOf } from "./setup/environment.ts";
import type { Part } from "./setup/policy.ts";
import { toolPointer } from "./setup/relayed.ts";
import type { Hook, Setup, Tool } from "./setup/setup.ts";

/** Its code stands for its kind. */
export interface SetupFinding extends Omit<Finding, "kind"> {
  readonly pack?: string;
  readonly path?: string;
  /** The tools that it is about, if not all that use the pack. */
  readonly tools?: readonly string[];
}

/** A pack, as it judges one tool. */
type Use = Part & { readonly tool: Tool | Hook };

/** A fact that a pack reads. */
interface Read {
  readonly path: string;
  /** Where the pack names it. */
  readonly pointer: string;
  readonly input?: Input;
}

const EXTENSION = "/extensions/jpack.facts";

function readsOf(pack: Pack): Read[] {
  if (pack.facts)
    return pack.facts.inputs.map((input) => ({
      path: pointerTo(input.steps.map((step) => step ?? 0)),
      pointer: EXTENSION + pointerTo(["inputs", input.name]),
      input,
    }));
  const reads = sitesOf(pack).map(({ comparison: { path }, pointer }) => ({ path, pointer: `${pointer}/path` }));
  return reads.filter(({ path }, index) => reads.findIndex((other) => other.path === path) === index);
}

function isWithin(path: string, ancestor: string): boolean {
  return `${path}/`.startsWith(`${ancestor}/`);
}

function isFed({ incoming }: Use, path: string): boolean {
  const isOutput = incoming.some(({ outputs }) => outputs !== undefined && isWithin(path, outputs));
  return isOutput || incoming.flatMap(fedPointers).some((pointer) => isWithin(pointer, path));
}

/** The pack with every clause as a rule, so that one evaluation shows how each of them comes out. */
function flattened(pack: Pack): Pack {
  const outcome = pack.outcomes[0]?.id ?? "";
  const conditions = [...pack.rules, ...pack.exceptions].map(({ when }) => when);
  const rules = conditions.map((condition, index): Rule => {
    const when = pack.applicability ? ({ op: "all", conditions: [pack.applicability, condition] } as const) : condition;
    return { id: `clause-${index}`, description: "", when, outcome, onUnknown: "ignore" };
  });
  return {
    ...pack,
    applicability: undefined,
    evidenceRequirements: pack.evidenceRequirements.map((one) => ({ ...one, required: false })),
    exceptions: [],
    rules,
  };
}

/** The facts that can still matter once the tool is known, or why the pack refuses the tool's very name. */
function stillNeeded(evaluator: ReturnType<typeof compile>, { name, entry }: Tool | Hook): string[] | string {
  const observed = evaluator.observe({ tool: name, tier: entry.tier });
  if (!observed.ok) return observed.refusal.message;
  const { steps, computation } = observed.value;
  return steps
    .flatMap(({ verdict }) =>
      typeof verdict === "string" || verdict.truth !== "unknown" ? [] : decidingLeaves(verdict),
    )
    .flatMap(({ condition }) =>
      condition.op === "fact" ? (computation?.needs(condition.path).facts ?? condition.path) : [],
    );
}

/** A fact that no tool has is an error. One that only some lack is a warning, where a clause can need it of them. */
function* factFindings(setup: Setup, uses: readonly Use[], { id, pack, locate }: Part): Generator<SetupFinding> {
  const evaluator = compile(flattened(pack));
  const needs = new Map(uses.map((use) => [use, stillNeeded(evaluator, use.tool)]));
  for (const [{ tool }, needed] of needs)
    if (typeof needed === "string") {
      const message = `the pack ${quote(id)} makes every call of ${quote(tool.name)} VOID: ${needed}`;
      yield {
        code: "JPS-GOVERN-FACT",
        severity: "error",
        message,
        pack: id,
        tools: [tool.name],
        location: locate(`${EXTENSION}/inputs/tool`),
      };
    }
  for (const { path, pointer, input } of readsOf(pack)) {
    const about = { code: "JPS-GOVERN-FACT", pack: id, path, location: locate(pointer) };
    const shown = quote(input?.name ?? path);
    const hindered = uses.flatMap((use) => {
      if (isFed(use, path)) return [];
      const mistyped = input && typeObstacle(use.tool, input);
      const obstacle = mistyped ?? supplyObstacle(setup, use.tool, tokensOf(path));
      const needed = needs.get(use);
      // An input of the wrong type stops the call whether or not a clause needs it.
      const matters = mistyped !== undefined || (Array.isArray(needed) && needed.some((one) => isWithin(path, one)));
      return obstacle === undefined ? [] : { name: use.tool.name, obstacle, matters };
    });
    const affected = hindered.filter(({ matters }) => matters);
    if (hindered.length === uses.length) {
      const hint = (hindered.find(({ obstacle }) => !obstacle.startsWith("there is no")) ?? hindered[0])?.obstacle;
      yield {
        ...about,
        severity: "error",
        message: `the pack ${quote(id)} reads ${shown}, which no call can supply`,
        hint,
      };
    } else if (affected.length > 0) {
      const tools = affected.map(({ name }) => name);
      const message = `the pack ${quote(id)} reads ${shown} for ${listed(tools.map(quote))}, whose calls cannot supply it`;
      const hint = `${affected[0]?.obstacle}; test \`tool\` first, or those calls may be VOID`;
      yield { ...about, severity: "warning", message, hint, tools };
    }
  }
}

function* evidenceFindings(uses: readonly Use[], { id, pack, locate }: Part): Generator<SetupFinding> {
  for (const [index, { id: requirement, required }] of pack.evidenceRequirements.entries()) {
    const isSupplied = uses.every(({ incoming }) => incoming.some(({ evidence }) => evidence?.id === requirement));
    if (!required || isSupplied) continue;
    yield {
      code: "JPS-GOVERN-EVIDENCE",
      severity: "error",
      message: `the pack ${quote(id)} requires the evidence ${quote(requirement)}, which no call can supply`,
      hint: "evidence comes only from a graph's edges",
      pack: id,
      location: locate(`/evidenceRequirements/${index}`),
    };
  }
}

/** The inputs that a formula takes one item of, by a position that is written out. */
function indexedInputs(node: Checked): string[] {
  const isFixed = node.kind === "index" && node.list.kind === "input" && node.position.kind === "literal";
  return [
    ...(isFixed && node.list.kind === "input" ? [`${node.list.pointer}/0`] : []),
    ...partsOf(node).flatMap(indexedInputs),
  ];
}

/** The caller chooses the order of a list, so a rule about its first item is passed by putting another there. */
function* indexFindings(uses: readonly Use[], { id, pack, locate }: Part): Generator<SetupFinding> {
  const reads = [
    ...sitesOf(pack).map(({ comparison: { path }, pointer }) => ({ path, pointer: `${pointer}/path` })),
    ...(pack.facts?.formulas ?? []).flatMap(({ name, isCondition, body }) => {
      const pointer = EXTENSION + pointerTo([isCondition ? "conditions" : "formulas", name]);
      return indexedInputs(body).map((path) => ({ path, pointer }));
    }),
  ];
  const seen = new Set<string>();
  for (const { path, pointer } of reads) {
    const [list] = uses.flatMap(({ tool }) => indexedList(tool, tokensOf(path)) ?? []);
    if (list === undefined || seen.has(list)) continue;
    seen.add(list);
    yield {
      code: "JPS-GOVERN-INDEX",
      severity: "warning",
      message: `the pack ${quote(id)} reads a fixed index of the list ${quote(list)}, and not its other items`,
      hint: "test all of them in a formula, with `some` or `every`",
      pack: id,
      path,
      location: locate(pointer),
    };
  }
}

function packFindings(setup: Setup, uses: readonly Use[]): SetupFinding[] {
  return [...new Map(uses.map((use) => [use.id, use])).values()].flatMap((part) => {
    const own = uses.filter(({ id }) => id === part.id);
    return [...factFindings(setup, own, part), ...evidenceFindings(own, part), ...indexFindings(own, part)];
  });
}

/** Pins and variables are warnings: a checkout that is only being checked may well lack both. */
function* toolFindings({ config, tools }: Setup, { env }: Surroundings): Generator<SetupFinding> {
  const locate = locator(config.source);
  function* unset(texts: Iterable<string>, ...place: string[]): Generator<SetupFinding> {
    const filler = fillerFor(texts, env);
    if (filler.ok) return;
    const { code, message } = filler.refusal;
    yield { code, severity: "warning", message, location: locate(pointerTo(place), "name") };
  }
  for (const [name, entry] of config.mcpServers ?? []) yield* unset(textsOf(entry), "mcpServers", name);
  yield* unset(config.onHold?.env?.values() ?? [], "onHold");
  for (const tool of tools.values()) {
    const { name, entry } = tool;
    const pinned = pinnedDefinition(tool);
    if ("argv" in entry) yield* unset(entry.env?.values() ?? [], "tools", name);
    else if (!pinned.ok) {
      const { code, message } = pinned.refusal;
      yield { code, severity: "warning", message, hint: "run `jpack govern pin`" };
    } else {
      const declared = declaredArguments(pinned.value);
      for (const [list, code, effect] of LISTS_OF_ARGUMENTS)
        for (const stray of entry[list].filter((argument) => !Object.hasOwn(declared, argument))) {
          const message = `${quote(name)} has no argument ${quote(stray)}, so ${effect}`;
          yield { code, severity: "error", message, location: locate(`${toolPointer(name)}/${list}`) };
        }
    }
  }
}

const LISTS_OF_ARGUMENTS = [
  ["paths", "JPS-GOVERN-PATH", "every call of it is VOID"],
  ["shell", "JPS-GOVERN-SHELL", "its `commands` are always missing"],
] as const;

/** What Claude Code's own tools call their path or their line of shell. */
const BUILT_IN: ReadonlyMap<string, readonly ["paths" | "shell", string]> = new Map([
  ["Bash", ["shell", "command"]],
  ["Read", ["paths", "file_path"]],
  ["Write", ["paths", "file_path"]],
  ["Edit", ["paths", "file_path"]],
  ["NotebookEdit", ["paths", "notebook_path"]],
]);

/** An empty list passes every test with `every`, and fails every test with `some`. */
function* hookFindings({ config, hooks }: Setup): Generator<SetupFinding> {
  for (const { name, entry, policy } of hooks.values()) {
    const [list, argument = ""] = BUILT_IN.get(name) ?? [];
    if (!list || !policy || entry[list].includes(argument)) continue;
    yield {
      code: list === "paths" ? "JPS-GOVERN-PATH" : "JPS-GOVERN-SHELL",
      severity: "warning",
      message: `the hook ${quote(name)} does not list ${quote(argument)} under ${quote(list)}, so the policy does not see it there`,
      hint: `add "${list}": ["${argument}"]`,
      location: locator(config.source)(pointerTo(["hooks", name]), "name"),
    };
  }
}

function* counterFindings(setup: Setup): Generator<SetupFinding> {
  for (const { name, tools, sum } of setup.counters)
    for (const counted of sum === undefined ? [] : tools) {
      const tool = setup.tools.get(counted) ?? setup.hooks.get(counted);
      const hint = tool && supplyObstacle(setup, tool, tokensOf(sum ?? ""));
      if (hint === undefined) continue;
      const message = `the counter ${quote(name)} sums ${quote(sum ?? "")}, which no call of ${quote(counted)} can supply`;
      const location = locator(setup.config.source)(`/history/${name}/sum`);
      yield { code: "JPS-GOVERN-HISTORY", severity: "error", message, hint, tools: [counted], location };
    }
}

export function checkSetup(setup: Setup, around: Surroundings): { findings: SetupFinding[]; packs: number } {
  const uses = [...setup.tools.values(), ...setup.hooks.values()].flatMap(
    (tool) => tool.policy?.parts.map((part) => ({ ...part, tool })) ?? [],
  );
  const findings = [
    ...toolFindings(setup, around),
    ...hookFindings(setup),
    ...counterFindings(setup),
    ...packFindings(setup, uses),
  ];
  return { findings, packs: new Set(uses.map(({ id }) => id)).size };
}
