// What the Go runtime has and jpack is not meant to. A script that calls for one learns why it cannot work.

import { EXIT, type Refusal, refuse } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";

interface Feature {
  readonly commands?: readonly string[];
  readonly flags?: RegExp;
  readonly reason: string;
  readonly hint?: string;
}

const LACKING = "it is a command of the Go runtime that jpack does not have";
const CHECKPOINTS = "keep the output of `jpack audit checkpoint` where the trail's writers cannot change it";

const FEATURES: readonly Feature[] = [
  {
    commands: ["audit stamp"],
    flags: /^--(?:tsa(?:-.+)?|stamps|require-stamped-through)$/,
    reason: "jpack neither asks for nor checks RFC 3161 timestamps",
    hint: CHECKPOINTS,
  },
  {
    commands: ["audit witness"],
    flags: /^--(?:witness(?:-.+)?|require-countersigned-through)$/,
    reason: "jpack does not check a witness's countersignatures",
    hint: CHECKPOINTS,
  },
  { flags: /^--rfc\d{4}(?:-.+)?$/, reason: "jpack implements no draft RFC" },
  {
    commands: ["dialect", "policy", "experimental policy", "registry", "emit", "terraform"],
    reason: LACKING,
  },
  { commands: ["experimental check-published", "experimental revalidate"], reason: LACKING },
  { commands: ["experimental analyze-pack"], reason: LACKING, hint: "`jpack analyze` covers all inputs" },
  { commands: ["packs describe"], reason: LACKING, hint: "`jpack check --format html` writes a page for a reviewer" },
];

function refusalOf(what: string, { reason, hint }: Feature): Refusal {
  return refuse("CAPABILITY-UNSUPPORTED", EXIT.unsupported, `${quote(what)} is not supported: ${reason}`, { hint })
    .refusal;
}

/** The refusal of the reserved command that the words begin with, or else of a reserved flag among them. */
export function reservedUse([path = "", ...rest]: readonly string[]): { name: string; refusal: Refusal } | undefined {
  const typed = `${path} ${rest[0]}`.trimStart();
  const named = FEATURES.find(({ commands }) => commands?.includes(typed));
  if (named) return { name: typed, refusal: refusalOf(typed, named) };
  for (const word of rest) {
    const flag = word.replace(/=.*/s, "");
    const feature = FEATURES.find(({ flags }) => flags?.test(flag));
    if (feature) return { name: path, refusal: refusalOf(flag, feature) };
  }
  return undefined;
}
