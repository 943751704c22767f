import { choiceHint } from "../../core/diagnostic/nearest.ts";
import { EXIT, type Failure, ok, refuse } from "../../core/diagnostic/result.ts";
import { count, quote } from "../../core/diagnostic/text.ts";
import { pointerTo } from "../../core/json/pointer.ts";
import { isObject, type Json, member } from "../../core/json/value.ts";
import { defineCommand } from "../../door/command.ts";
import { flag, list } from "../../door/field.ts";
import { withCatalog } from "../../govern/process.ts";
import { writtenServer } from "../../govern/setup/config.ts";
import { isSame, PINS_NAME, type Pin, writePins } from "../../govern/setup/pins.ts";
import { relayedKind } from "../../govern/setup/relayed.ts";
import { readSetup, type Setup, type Tool } from "../../govern/setup/setup.ts";
import type { Catalog } from "../../govern/tools/catalog.ts";
import { indent, page } from "../../report/layout.ts";
import type { View } from "../../report/view.ts";
import { answer } from "../../workspace/workspace.ts";
import { configField } from "../fields.ts";
import { visibleJson } from "./show.ts";

interface Difference {
  readonly path: string;
  readonly before: Json | undefined;
  readonly after: Json | undefined;
}

interface Change {
  readonly name: string;
  readonly change: "added" | "changed" | "removed" | "unchanged" | "skipped";
  readonly reason?: string | undefined;
  readonly differences: readonly Difference[];
}

/** A new pin is shown member by member, down to its definition's own members. */
function differences(before: Json | undefined, after: Json | undefined, at: readonly string[] = []): Difference[] {
  if (isSame(before, after)) return [];
  const descend = isObject(after) && (isObject(before) || (before === undefined && at.length < 2));
  if (!descend) return [{ path: pointerTo(at), before, after }];
  const names = new Set([...Object.keys(before ?? {}), ...Object.keys(after)]);
  return [...names].flatMap((name) => differences(member(before, name), member(after, name), [...at, name]));
}

function isPinnable({ name, entry }: Tool): boolean {
  return "server" in entry && relayedKind(name) === undefined;
}

/** With `names`, every other pin stays as it is. */
function repin(
  { tools, config, pins: old }: Setup,
  catalog: Catalog,
  names: readonly string[],
): { pins: Map<string, Pin>; changes: Change[] } {
  const isChosen = (name: string): boolean => names.length === 0 || names.includes(name);
  const pins = new Map(names.length > 0 ? old : []);
  const changes: Change[] = [];
  for (const tool of tools.values()) {
    const { name, entry } = tool;
    if (!("server" in entry) || !isPinnable(tool) || !isChosen(name)) continue;
    const before = old.get(name);
    const offered = catalog.offered(tool);
    const pin = offered.ok ? { server: writtenServer(config, entry.server), definition: offered.value } : before;
    if (pin) pins.set(name, pin);
    const found = differences(before, pin);
    const change = !offered.ok ? "skipped" : !before ? "added" : found.length > 0 ? "changed" : "unchanged";
    changes.push({ name, change, reason: offered.ok ? undefined : offered.refusal.message, differences: found });
  }
  for (const name of old.keys()) if (!pins.has(name)) changes.push({ name, change: "removed", differences: [] });
  return { pins, changes };
}

function strayName({ tools }: Setup, names: readonly string[]): Failure | undefined {
  const known = [...tools.values()].filter(isPinnable).map(({ name }) => name);
  const stray = names.find((name) => !known.includes(name));
  if (stray === undefined) return undefined;
  const message = `the governor has no server's tool ${quote(stray)}`;
  return refuse("GOVERN-UNKNOWN-TOOL", EXIT.unsupported, message, { hint: choiceHint(stray, known) });
}

function changeLines({ name, change, reason, differences }: Change, view: View): string[] {
  const line = (sign: string, path: string, value: Json | undefined): string[] =>
    value === undefined ? [] : [`${sign} ${visibleJson(path).slice(1, -1)}: ${visibleJson(value, false)}`];
  return [
    `${view.strong(visibleJson(name).slice(1, -1))}: ${change}${reason ? view.warn(`, as ${reason}`) : ""}`,
    ...indent(
      differences.flatMap(({ path, before, after }) => [
        ...line("-", path, before).map(view.bad),
        ...line("+", path, after).map(view.good),
      ]),
    ),
  ];
}

export const command = defineCommand({
  summary: "Show how the servers' tool definitions differ from their pins, and pin them as they are now.",
  example: "jpack govern pin",
  writes: ["govern-state"],
  input: {
    names: list({ argv: "[...tools]", help: "The tools to pin (default: all)" }),
    dryRun: flag({ argv: "--dry-run", help: "Show the differences, and write nothing" }),
    config: configField,
  },
  async run({ names, dryRun, config }, context) {
    const setup = await readSetup(context, config);
    if (!setup.ok) return setup;
    const stray = strayName(setup.value, names);
    if (stray) return stray;
    const { folder } = setup.value.project;
    return withCatalog(setup.value, context, (catalog) => {
      const { pins, changes } = repin(setup.value, catalog, names);
      const written = dryRun ? ok(undefined) : writePins(context.permit, folder, pins);
      if (!written.ok) return written;
      const whole = dryRun ? "rehearsed" : "pinned";
      const status = changes.some(({ change }) => change === "skipped") ? "partial" : whole;
      const { servers } = catalog.status();
      return answer({
        status,
        dryRun,
        pinsPath: folder.display(PINS_NAME),
        pinned: pins.size,
        servers,
        tools: changes,
      });
    });
  },
  formats: {
    human: ({ tools, dryRun, pinsPath, pinned }, view) =>
      page(
        tools.flatMap((change) => changeLines(change, view)),
        [
          dryRun
            ? "Nothing was written."
            : `${count(pinned, "tool")} pinned in ${pinsPath}. A governor that is running reads it when it is restarted.`,
        ],
      ),
  },
});
