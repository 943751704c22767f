import * as v from "valibot";
import { didYouMean } from "../../core/diagnostic/nearest.ts";
import { EXIT, type Result, refuse } from "../../core/diagnostic/result.ts";
import { listed, quote } from "../../core/diagnostic/text.ts";
import { NEWEST_VERSION } from "../../core/pack/versions.ts";
import { writeField } from "../common-fields.ts";
import { text } from "../field.ts";
import { type Answer, answer, defineOperation } from "../operation.ts";
import { type PrintedMembers, printDocument } from "../printed.ts";
import { type Example, examplesFor } from "./example-packs.ts";
import { knownVersion, specVersionField } from "./spec-version.ts";

type Listed = Omit<Example, "pack">;

export type ExamplesReport = {
  readonly status: "valid";
  readonly specVersion: string;
  readonly provenance: string;
  readonly kind: string;
} & ({ readonly examples: readonly Listed[] } | (Listed & PrintedMembers));

export const operation = defineOperation({
  summary: "List the example packs, or print one to start from.",
  example: "jpack spec examples refunds --write returns.pack.json",
  tool: {
    name: "list_examples",
    description: "Lists complete, valid example packs and what each one shows. Fetch one with `get_example`.",
    output: { examples: v.array(v.looseObject({})) },
  },
  input: {
    name: text({ argv: "[name]", help: "The example's name" }),
    version: specVersionField(`The Core version to write it in (default: ${NEWEST_VERSION})`),
    write: writeField,
  },
  writes: ["new-file"],
  run({ name, version, write }, context): Result<Answer<ExamplesReport>> {
    const specVersion = knownVersion(version);
    if (!specVersion.ok) return specVersion;
    const examples = examplesFor(specVersion.value);
    const names = examples.map((example) => example.name);
    const choices = `choose ${listed(names.map(quote), "or")}`;
    const head = {
      status: "valid",
      specVersion: specVersion.value,
      provenance: "jpack",
      kind: "example-pack",
    } as const;
    if (name === undefined) {
      if (write)
        return refuse("INVOCATION-OUTPUT", EXIT.malformed, "--write needs an example's name", { hint: choices });
      return answer({ ...head, examples: examples.map(({ pack: _, ...about }) => about) });
    }
    const example = examples.find((candidate) => candidate.name === name);
    if (example === undefined) {
      const message = `there is no example ${quote(name)} for Core ${specVersion.value}`;
      return refuse("CAPABILITY-EXAMPLE", EXIT.unsupported, message, { hint: didYouMean(name, names) ?? choices });
    }
    const { pack, ...about } = example;
    const printed = printDocument(context, pack, write, "EXAMPLE-WRITE");
    if (!printed.ok) return printed;
    return answer({ ...head, ...about, ...printed.value.members }, EXIT.ok, { document: printed.value.document });
  },
});
