import type { Finding } from "../../core/diagnostic/finding.ts";
import { EXIT } from "../../core/diagnostic/result.ts";
import { count, quote } from "../../core/diagnostic/text.ts";
import { locator } from "../../core/json/locate.ts";
import { pointerTo, tokensOf } from "../../core/json/pointer.ts";
import { sitesOf } from "../../core/pack/sites.ts";
import { defineCommand } from "../../door/command.ts";
import { pinnedDefinition } from "../../govern/judge/facts.ts";
import { declaredArguments } from "../../govern/judge/names.ts";
import { supplyObstacle } from "../../govern/judge/supply.ts";
import { fillerFor, textsOf } from "../../govern/setup/environment.ts";
import { readKeys } from "../../govern/setup/keys.ts";
import type { Part } from "../../govern/setup/policy.ts";
import { readReviewedSetup, type Setup, type Tool } from "../../govern/setup/setup.ts";
import type { Surroundings } from "../../host/terminal.ts";
import { page } from "../../report/layout.ts";
import { problemLines } from "../../report/problem.ts";
import { answer } from "../../workspace/workspace.ts";
import { configField } from "../fields.ts";

/** Its code stands for its kind. */
interface SetupFinding extends Omit<Finding, "kind"> {
  readonly pack?: string;
  readonly path?: string;
}

type Use = Part & { readonly tool: Tool };

/** A pack may serve several tools, so a fact is beyond reach only if it is so for all of them. */
function* packFindings(uses: readonly Use[], { id, pack, source }: Part): Generator<SetupFinding> {
  const locate = locator(source);
  const seen = new Set<string>();
  for (const {
    comparison: { path },
    pointer,
  } of sitesOf(pack)) {
    const fed = uses.some(({ incoming }) => incoming.some(({ fact }) => `${fact}/`.startsWith(`${path}/`)));
    const obstacles = uses.map(({ tool }) => supplyObstacle(tool, tokensOf(path)));
    if (fed || seen.has(path) || obstacles.includes(undefined)) continue;
    seen.add(path);
    const message = `the pack ${quote(id)} reads ${quote(path)}, which no call can supply`;
    const hint = obstacles.find((obstacle) => !obstacle?.startsWith("there is no")) ?? obstacles[0];
    yield {
      code: "JPS-GOVERN-FACT",
      severity: "error",
      message,
      hint,
      pack: id,
      path,
      location: locate(`${pointer}/path`),
    };
  }
  for (const [index, { id: requirement, required }] of pack.evidenceRequirements.entries()) {
    if (!required || uses.every(({ incoming }) => incoming.some(({ evidence }) => evidence?.id === requirement)))
      continue;
    const message = `the pack ${quote(id)} requires the evidence ${quote(requirement)}, which no call can supply`;
    const [hint, location] = ["evidence comes only from a graph's edges", locate(`/evidenceRequirements/${index}`)];
    yield { code: "JPS-GOVERN-EVIDENCE", severity: "error", message, hint, pack: id, location };
  }
}

/** Pins and variables are warnings: a checkout that is only being checked may well lack both. */
function* setupFindings({ config, tools }: Setup, { env }: Surroundings): Generator<SetupFinding> {
  const locate = locator(config.source);
  function* unset(texts: Iterable<string>, ...place: string[]): Generator<SetupFinding> {
    const filler = fillerFor(texts, env);
    if (!filler.ok)
      yield {
        code: filler.refusal.code,
        severity: "warning",
        message: filler.refusal.message,
        location: locate(pointerTo(place), "name"),
      };
  }
  for (const [name, entry] of config.mcpServers ?? []) yield* unset(textsOf(entry), "mcpServers", name);
  for (const tool of tools.values()) {
    const { name, entry } = tool;
    const pinned = pinnedDefinition(tool);
    if ("argv" in entry) yield* unset(entry.env?.values() ?? [], "tools", name);
    else if (!pinned.ok) {
      const { code, message } = pinned.refusal;
      yield { code, severity: "warning", message, hint: "run `jpack govern pin`" };
    } else {
      for (const path of entry.paths.filter((argument) => !Object.hasOwn(declaredArguments(pinned.value), argument))) {
        const message = `${quote(name)} has no argument ${quote(path)}, so every call of it is VOID`;
        yield { code: "JPS-GOVERN-PATH", severity: "error", message, location: locate(`/tools/${name}/paths`) };
      }
    }
  }
}

export const command = defineCommand({
  summary: "Validate the governor's setup, and report facts that its packs read but no call can supply.",
  example: "jpack govern check",
  input: { config: configField },
  async run({ config: path }, context) {
    const setup = await readReviewedSetup(context, path);
    if (!setup.ok) return setup;
    const { project, config, tools } = setup.value;
    const keys = config.http && readKeys(project.folder.root, config.http);
    if (keys && !keys.ok) return keys;
    const uses = [...tools.values()].flatMap((tool) => tool.policy?.parts.map((part) => ({ ...part, tool })) ?? []);
    const packs = new Map(uses.map((use) => [use.id, use]));
    const findings = [
      ...setupFindings(setup.value, context),
      ...[...packs.values()].flatMap((part) => [
        ...packFindings(
          uses.filter(({ id }) => id === part.id),
          part,
        ),
      ]),
    ];
    const valid = findings.every(({ severity }) => severity === "warning");
    const summary = { tools: tools.size, servers: config.mcpServers?.size ?? 0, packs: packs.size };
    return answer({ status: valid ? "valid" : "invalid", summary, findings }, valid ? EXIT.ok : EXIT.failed);
  },
  formats: {
    human: ({ status, summary: { tools, servers, packs }, findings }, view) =>
      page(
        findings.flatMap((finding) => problemLines(finding, view, finding.severity)),
        [
          `${status === "valid" ? view.good(status) : view.bad(status)}: ${count(tools, "tool")}, ${count(servers, "server")}, ${count(packs, "pack")}`,
        ],
      ),
  },
});
