import { badArguments, type Result } from "../../core/diagnostic/result.ts";
import { quote, sanitize } from "../../core/diagnostic/text.ts";
import { type Context, defineCommand } from "../../door/command.ts";
import { type InputOf, required, text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, indent, page } from "../../report/layout.ts";
import { type CoverageReport, lockCoverage } from "../../workspace/lock-report.ts";
import type { Answer } from "../../workspace/workspace.ts";

const input = {
  lock: required(text({ argv: "--lock <file>", help: "The lock" })),
  id: text({ argv: "--id <id>", help: "The decision id under which it should pin --pack" }),
  pack: text({ argv: "--pack <file>", help: "A pack's file" }),
  graphId: text({ argv: "--graph-id <id>", help: "The id under which it should pin --graph" }),
  graph: text({ argv: "--graph <file>", help: "A graph's file" }),
  config: text({ argv: "--config <file>", help: "A configuration that it should pin too" }),
};

function run(
  { lock, id, pack, graphId, graph }: InputOf<typeof input>,
  context: Context,
): Result<Answer<CoverageReport>> {
  if (id && pack && !graphId && !graph) return lockCoverage(context, lock, { kind: "pack", id, path: pack });
  if (graphId && graph && !id && !pack) return lockCoverage(context, lock, { kind: "graph", id: graphId, path: graph });
  return badArguments("give either --id and --pack, or --graph-id and --graph");
}

const formats: Formats<CoverageReport> = {
  human({ status, lockPath, documentKind, id, path, findings }, view) {
    const what = `${sanitize(path)} as the ${documentKind} ${quote(id)}`;
    if (status === "valid") return page([`${view.good("valid:")} ${sanitize(lockPath)} pins ${what}`]);
    const rows = findings.map(({ name, detail }) => [view.bad(name), sanitize(detail)]);
    return page([`${view.bad("invalid:")} ${sanitize(lockPath)} does not cover ${what}`, ...indent(columns(rows))]);
  },
};

export const command = defineCommand({
  summary: "Say whether a lock pins the exact bytes of one file, without looking for a project.",
  example: "jpack packs covers --lock jpack.lock.json --id refunds --pack copy.pack.json",
  input,
  run,
  formats,
});
