import * as v from "valibot";
import { PROFILES } from "../core/pack/profile.ts";
import { EVALUATED_VERSIONS, SPEC_VERSIONS } from "../core/pack/versions.ts";
import { defineCommand } from "../door/command.ts";
import type { Formats } from "../report/formats.ts";
import { columns, page } from "../report/layout.ts";
import { answer } from "../workspace/workspace.ts";

const formats: Formats<VersionReport> = {
  human: ({ tool, supportedSpecVersions, evaluatorSpecVersions, profiles }) =>
    page([
      `${tool.name} ${tool.version}`,
      ...columns([
        ["validates Core", supportedSpecVersions.join(", ")],
        ["evaluates Core", evaluatorSpecVersions.join(", ")],
        ["profiles", profiles.join(", ")],
      ]),
    ]),
};

const REPORT = {
  status: "valid",
  supportedSpecVersions: SPEC_VERSIONS,
  // No file of the specification is bundled: schemas come from the validator's own definitions.
  artifactProvenance: "generated",
  evaluatorSpecVersions: EVALUATED_VERSIONS,
  profiles: PROFILES,
} as const;

export type VersionReport = typeof REPORT;

export const command = defineCommand({
  summary: "Show jpack's version, and the Core versions that it validates and evaluates.",
  example: "jpack version",
  tool: {
    name: "describe_runtime",
    description:
      "Gives this runtime's version, the Core versions that it validates (`supportedSpecVersions`) and evaluates (`evaluatorSpecVersions`), and its profiles.",
    output: { supportedSpecVersions: v.array(v.string()) },
  },
  input: {},
  run: () => answer(REPORT),
  formats,
});
