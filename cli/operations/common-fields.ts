import * as v from "valibot";
import { field, list, text } from "./field.ts";

export const configField = text({
  argv: "--config <file>",
  help: "The project's configuration (default: $JPACK_CONFIG, else the nearest jpack.json or packs folder)",
});

export const packIdField = text({ argv: "--id <id>", tool: "pack_id", help: "Only the pack with this decision id" });

export const supportedExtensionsField = list({
  argv: "--supported-extension <name>",
  tool: "supported_extensions",
  help: "An extension that the caller implements",
  toolHelp: "The names of the extensions that the caller implements",
});

const OutputPath = v.pipe(
  v.string(),
  v.check((path) => !path.includes("://"), "must be a local file"),
  v.transform((path) => path || undefined),
);

/** For `deliver`. */
export const writeField = field<string | undefined>(
  {
    argv: "--write <file>",
    help: "Create this file, or print the document alone if it is -",
    code: "INVOCATION-OUTPUT",
  },
  OutputPath,
  OutputPath,
  undefined,
);
