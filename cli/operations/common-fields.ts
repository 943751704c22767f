import { list, text } from "./field.ts";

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

/** For `deliver`. */
export const writeField = text({
  argv: "--write <file>",
  help: "Create this file, or print the document alone if it is -",
});
