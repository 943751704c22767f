import * as v from "valibot";
import { badArguments, EXIT, type Failure, refuse } from "../core/diagnostic/result.ts";
import { EVALUATED_VERSIONS, type SpecVersion } from "../core/pack/versions.ts";
import { byDoor, type Context } from "../door/command.ts";
import { type Declaration, document, type Field, field, flag, integer, list, text } from "../door/field.ts";
import type { GraphChoice, PackChoice } from "../workspace/choose.ts";
import type { DocumentRef } from "../workspace/documents.ts";
import type { Shard } from "../workspace/selection.ts";

export const configField = text({
  argv: "--config <file>",
  help: "The project's folder or configuration (default: $JPACK_CONFIG, else the nearest jpack.json or packs folder)",
});

export const packIdField = text({ argv: "--id <id>", tool: "pack_id", help: "Only the pack with this decision id" });

export const supportedExtensionsField = list({
  argv: "--supported-extension <name>",
  tool: "supported_extensions",
  help: "An extension that the caller implements",
  toolHelp: "The names of the extensions that the caller implements",
});

/** For `deliver`. */
export const writeField = text({
  argv: "--write <file>",
  help: "Create this file, or print the document alone if it is -",
});

/** An empty argument is kept: an unset shell variable must not turn one graph into all of them. */
export function graphField(declaration: Omit<Declaration, "help">): Field<DocumentRef | undefined> {
  return document({ ...declaration, help: "The id of one of the project's graphs, or a graph file" }, "kept");
}

export const graphIdField = text({ argv: "--id <id>", tool: "graph_id", help: "Only the graph with this id" });

export function graphChoiceFault({ graph, id }: GraphChoice, context: Context, need?: "required"): Failure | undefined {
  if (graph === undefined && id === undefined && need) {
    return badArguments(`give ${byDoor(context, { argv: "a graph's id or file", mcp: "`graph_id` or `graph`" })}`);
  }
  if (graph === undefined || id === undefined) return undefined;
  const ways = byDoor(context, { argv: "a graph or --id", mcp: "`graph` or `graph_id`" });
  return refuse("INVOCATION-GRAPH-ID", EXIT.malformed, `give either ${ways}, not both`);
}

export function packChoiceFault({ pack, packId }: PackChoice, context: Context): Failure | undefined {
  if ((pack === undefined) !== (packId === undefined)) return undefined;
  const ways = byDoor(context, { argv: "a pack file or --pack-id", mcp: "`pack` or `pack_id`" });
  return refuse("INVOCATION-PACK-ID", EXIT.malformed, `give either ${ways}${pack ? ", not both" : ""}`);
}

const ShardText = v.pipe(
  v.string(),
  v.transform((given): Shard => {
    const [, index, count] = /^(\d{1,6})\/(\d{1,6})$/.exec(given) ?? [];
    return { index: Number(index), count: Number(count) };
  }),
  v.check(({ index, count }) => index >= 1 && index <= count, "must be i/n with i from 1 to n, such as 2/4"),
);

export const selectionFields = {
  row: text({
    argv: "--row <pattern>",
    help: "Only rows whose id contains this text, or matches it as a glob or regular expression",
  }),
  shard: field<Shard | undefined>({ argv: "--shard <i/n>", help: "Only part i of n" }, ShardText, ShardText, undefined),
};

export function specVersionField(help: string, argv = "--spec-version <version>"): Field<string | undefined> {
  return text({ argv, tool: "spec_version", help }, "omitted");
}

export const trailFields = {
  trail: text({ argv: "--trail <file>", help: "A trail or its folder (default: the project's)" }),
  config: configField,
};

export const trailsFields = {
  trails: list({ argv: "--trail <file>", help: "A trail or its folder, once for each (default: the project's)" }),
  config: configField,
};

export const sinceField = integer({ argv: "--since <line>", help: "Only the records after this line" }, 0);

export const failuresOnlyField = flag({
  argv: "--failures-only",
  tool: "failures_only",
  help: "Leave the passing rows and the covered probes out of the report",
});

const EvaluatedVersion = v.picklist(EVALUATED_VERSIONS);

export const evaluatedVersionField = field<SpecVersion | undefined>(
  { argv: "--spec-version <version>", tool: "spec_version", help: "The Core version that the pack declares" },
  EvaluatedVersion,
  EvaluatedVersion,
  undefined,
);
