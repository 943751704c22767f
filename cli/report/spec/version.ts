import type { VersionReport } from "../../operations/spec/version.ts";
import type { Formats } from "../formats.ts";
import { columns, page } from "../layout.ts";

export const formats: Formats<VersionReport> = {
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
