import * as v from "valibot";
import { AnyJson, closed, describeIssue, keyed, Pointer, Text } from "../../core/json/shape.ts";
import { isLoopback } from "../../protocol/http/access.ts";
import { LIMITS } from "../limits.ts";

export const GOVERN_NAME = "jpack.govern.json";
export const GOVERN_VERSION = "1";
export const STATUS_TOOL = "govern_status";

const KIB = 1024;
const LONGEST_TIMER = 2 ** 31 - 1;

const Word = v.pipe(
  v.string(),
  v.check((text) => !text.includes("\0"), "must not hold a NUL character"),
);
const Program = v.pipe(Word, v.nonEmpty("must not be empty"));
const Name = v.pipe(v.string(), v.regex(/^[A-Za-z0-9_-]{1,64}$/, "must be 1 to 64 letters, digits, `_` or `-`"));
const Environment = v.optional(keyed(v.pipe(v.string(), v.regex(/^[^=\0]+$/, "must be a variable's name")), Word));
const HeaderName = v.pipe(v.string(), v.regex(/^[\w!#$%&'*+.^`|~-]+$/, "must be a header's name"));

function wholeNumber(least: number, most: number): v.GenericSchema<number> {
  const range = `must be a whole number from ${least} to ${most}`;
  return v.pipe(v.number(range), v.integer(range), v.minValue(least, range), v.maxValue(most, range));
}

export const URL_RULE = "must be an HTTPS address, or HTTP on loopback, with no user, password or fragment";

export function isSafeUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const url = new URL(text);
  if (url.username || url.password || url.hash) return false;
  return url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url.hostname));
}

const ParameterShape = closed({
  name: v.pipe(v.string(), v.regex(/^[A-Za-z0-9][A-Za-z0-9_-]*$/, "must be letters, digits, `_` and `-`")),
  type: v.picklist(["string", "integer", "boolean", "path", "new-path"]),
  enum: v.optional(v.pipe(v.array(AnyJson), v.nonEmpty("must not be empty"))),
  flag: v.optional(v.boolean(), false),
  required: v.optional(v.boolean()),
});

const judged = {
  tier: v.optional(v.picklist(["readonly", "c1", "c2", "irreversible"]), "c2"),
  pack: v.optional(Text),
  graph: v.optional(Text),
  allow: v.optional(v.pipe(v.array(Text), v.nonEmpty("must name an outcome"))),
  timeoutMs: v.optional(wholeNumber(1, LONGEST_TIMER)),
};

const ArgumentNames = v.optional(v.array(Text), []);
const Argv = v.tupleWithRest([Program], Word);

const visibleTo = v.optional(
  v.pipe(
    keyed(
      Text,
      v.lazy((given) => (Array.isArray(given) ? v.array(Text) : Text)),
    ),
    v.check((claims) => claims.size > 0, "must name a claim"),
  ),
);

/** What a server may offer or ask for besides tools. */
export const KINDS = ["resources", "prompts", "completions", "logging", "elicitation", "sampling", "roots"] as const;
export type Kind = (typeof KINDS)[number];

const anyServer = {
  root: v.optional(Program),
  expose: v.optional(v.array(v.picklist(KINDS))),
  resources: v.optional(closed({ ...judged, visibleTo })),
  prompts: v.optional(closed({ ...judged, visibleTo })),
  perCaller: v.optional(v.boolean()),
};

const LocalServer = closed({
  type: v.optional(v.literal("stdio")),
  command: Program,
  args: v.optional(v.array(Word)),
  env: Environment,
  ...anyServer,
});

const RemoteServer = closed({
  type: v.optional(v.picklist(["http", "streamable-http"])),
  // An address with a variable in it is checked once that is filled in.
  url: v.pipe(
    v.string(),
    v.check((url) => url.includes("${") || isSafeUrl(url), URL_RULE),
  ),
  headers: v.optional(keyed(HeaderName, Word)),
  ...anyServer,
});

const ServerToolShape = closed({
  server: Text,
  name: v.optional(Text),
  paths: ArgumentNames,
  shell: ArgumentNames,
  additionalProperties: v.optional(v.boolean()),
  visibleTo,
  ...judged,
});

const CommandToolShape = closed({
  argv: Argv,
  root: v.optional(Program),
  shell: ArgumentNames,
  description: v.optional(Text),
  params: v.optional(v.array(ParameterShape), []),
  okExit: v.optional(v.pipe(v.array(wholeNumber(0, 255)), v.nonEmpty("must not be empty")), [0]),
  env: Environment,
  visibleTo,
  ...judged,
});

const HookShape = closed({ paths: ArgumentNames, shell: ArgumentNames, ...judged });

const DURATION = /^([1-9][0-9]{0,6})(ms|s|m|h|d)$/;
const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Undefined if the text is not a duration such as `24h`. */
export function millisecondsIn(text: string): number | undefined {
  const [, amount, unit = ""] = DURATION.exec(text) ?? [];
  const length = UNIT_MS[unit];
  return length === undefined ? undefined : Number(amount) * length;
}

const CounterShape = closed({
  tools: v.pipe(v.array(Text), v.nonEmpty("must name a tool")),
  sum: v.optional(Pointer),
  when: v.optional(Text),
  window: v.pipe(
    v.string(),
    v.check(
      (text) => text === "session" || millisecondsIn(text) !== undefined,
      'must be "session", or a duration such as "90s", "30m", "24h" or "7d"',
    ),
  ),
  per: v.optional(v.picklist(["caller", "all"]), "caller"),
});

const OnHoldShape = closed({ argv: Argv, env: Environment });

/** A program alone, a program with its arguments, or those with `env`. */
const OnHold = v.pipe(
  v.unknown(),
  v.transform((given) => (typeof given === "string" || Array.isArray(given) ? { argv: [given].flat() } : given)),
  OnHoldShape,
);

const HttpShape = closed({
  resource: v.pipe(v.string(), v.check(isSafeUrl, URL_RULE)),
  issuer: Text,
  jwksFile: v.optional(Text),
  jwksUri: v.optional(v.pipe(v.string(), v.check(isSafeUrl, URL_RULE))),
  audience: v.optional(Text),
  typ: v.optional(Text),
  claims: v.optional(v.array(Text)),
  origins: v.optional(
    v.array(
      v.pipe(
        v.string(),
        v.check((text) => URL.canParse(text) && new URL(text).origin === text, "must be an origin, with no path"),
      ),
    ),
    [],
  ),
  requireDpop: v.optional(v.boolean(), false),
});

function has(given: unknown, name: string): boolean {
  return typeof given === "object" && given !== null && Object.hasOwn(given, name);
}

const ServerShape = v.lazy((given) => (has(given, "url") ? RemoteServer : LocalServer));

/** What is wrong with a server's entry, if anything. */
export function serverMisfit(entry: unknown): string | undefined {
  const parsed = v.safeParse(ServerShape, entry, { abortEarly: true });
  return parsed.success ? undefined : describeIssue(parsed.issues[0]).message;
}

export const GovernShape = closed({
  governVersion: v.literal(GOVERN_VERSION),
  mcpServers: v.optional(keyed(Text, ServerShape)),
  tools: v.optional(
    keyed(
      Name,
      v.lazy((given) => (has(given, "argv") ? CommandToolShape : ServerToolShape)),
    ),
    {},
  ),
  hooks: v.optional(keyed(Text, HookShape), {}),
  root: v.optional(Program),
  history: v.optional(keyed(Name, CounterShape)),
  onHold: v.optional(OnHold),
  holdWaitMs: v.optional(wholeNumber(0, LONGEST_TIMER), 0),
  reload: v.optional(v.boolean(), false),
  http: v.optional(HttpShape),
  maxMessageBytes: v.optional(wholeNumber(KIB, LIMITS.largestMessageBytes), LIMITS.messageBytes),
});

export type GovernConfig = v.InferOutput<typeof GovernShape>;
export type LocalServer = v.InferOutput<typeof LocalServer>;
export type RemoteServer = v.InferOutput<typeof RemoteServer>;
export type ServerEntry = LocalServer | RemoteServer;
export type Parameter = v.InferOutput<typeof ParameterShape>;
export type CommandEntry = v.InferOutput<typeof CommandToolShape>;
export type ServerToolEntry = v.InferOutput<typeof ServerToolShape>;
export type ToolEntry = CommandEntry | ServerToolEntry;
export type HookEntry = v.InferOutput<typeof HookShape>;
export type HttpEntry = v.InferOutput<typeof HttpShape>;
export type Tier = ToolEntry["tier"];
