import * as v from "valibot";
import { RowsShape } from "../../core/graph/rows.ts";
import { closed } from "../../core/json/shape.ts";
import type { JsonObject } from "../../core/json/value.ts";
import { Written } from "../../core/matrix/expectation.ts";
import { MatrixVersion, RowShape } from "../../core/matrix/read-matrix.ts";
import { packSchema } from "../../core/pack/json-schema.ts";
import { EVALUATED_VERSIONS, NEWEST_VERSION } from "../../core/pack/versions.ts";
import { CONFIG_NAME } from "../open.ts";
import { configSchema, graphSchema, jsonSchemaOf } from "../schemas.ts";
import type { StarterFile } from "./starter.ts";

export const SETTINGS_PATH = ".vscode/settings.json";

/** The reader takes any JSON as an expectation, and an illegal one fails its row. An editor can say so sooner. */
const MatrixShape = closed({
  matrixVersion: MatrixVersion,
  cases: v.pipe(v.array(closed({ ...RowShape.entries, expectedDisposition: v.optional(Written) })), v.minLength(1)),
});

/** The newest version's schema holds the others' packs too. `jpack check` finds a member that a pack's version lacks. */
function anyPackSchema(): JsonObject {
  const schema = packSchema(NEWEST_VERSION);
  return { ...schema, properties: { ...(schema.properties as JsonObject), specVersion: { enum: EVALUATED_VERSIONS } } };
}

const KINDS = [
  { name: "pack", files: "*.pack.json", schema: anyPackSchema },
  { name: "matrix", files: "*.matrix.json", schema: () => jsonSchemaOf(MatrixShape) },
  { name: "graph", files: "*.graph.json", schema: graphSchema },
  { name: "rows", files: "*.rows.json", schema: () => jsonSchemaOf(RowsShape) },
  { name: "config", files: CONFIG_NAME, schema: configSchema },
];

function schemaPath(name: string): string {
  return `.vscode/jpack/${name}.schema.json`;
}

/** A pack may not carry `$schema`, so the editor has to find each schema by the file's name. */
export const EDITOR_SETTINGS = {
  "json.schemas": KINDS.map(({ name, files }) => ({ fileMatch: [files], url: `./${schemaPath(name)}` })),
};

/** The settings as the members of an object, one mapping to a line. */
export function settingsLines(): string[] {
  const mappings = EDITOR_SETTINGS["json.schemas"].map(
    ({ fileMatch, url }, index) =>
      `  { "fileMatch": ${JSON.stringify(fileMatch)}, "url": "${url}" }${index < KINDS.length - 1 ? "," : ""}`,
  );
  return ['"json.schemas": [', ...mappings, "]"];
}

export function editorFiles(): StarterFile[] {
  return [
    { path: SETTINGS_PATH, purpose: "checks as you type", text: `{\n  ${settingsLines().join("\n  ")}\n}\n` },
    ...KINDS.map(({ name, files, schema }) => ({
      path: schemaPath(name),
      purpose: `for ${files}`,
      text: `${JSON.stringify(schema(), null, 2)}\n`,
    })),
  ];
}
