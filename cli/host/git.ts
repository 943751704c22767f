import { EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { abbreviate, quote, sanitize } from "../core/diagnostic/text.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import { displayText, type Source } from "../core/json/source.ts";
import { cleanPath } from "./confine.ts";
import { isNodeBefore } from "./node-version.ts";
import { oversized, unreadable } from "./read-file.ts";

/** A project's folder as one git commit has it. */
export interface Commit {
  readonly hash: string;
  /** Undefined if the commit has no such file. */
  read(path: string): Promise<Result<Source | undefined>>;
  /** The paths in a folder. */
  list(path: string): Promise<Result<string[]>>;
}

const OLDEST_NODE = 22;
const TREE_ENTRY = /^(\d+) \w+ ([0-9a-f]+) +(\S+)\t(.*)$/s;

/** Git must find the repository from the folder, even inside a hook, and must not go to the network for a file. */
const GIT_ENVIRONMENT = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_NO_LAZY_FETCH: "1",
  GIT_LITERAL_PATHSPECS: "1",
};

function runtimeFault(): Failure | undefined {
  if (!isNodeBefore(OLDEST_NODE, 0)) return undefined;
  const message = `--since needs Node ${OLDEST_NODE} or later, Bun or Deno, and this is Node ${process.versions.node}`;
  const hint = "save the old pack with `git show REF:PATH`, and compare the two files";
  return refuse("CAPABILITY-UNSUPPORTED", EXIT.unsupported, message, { hint });
}

function gitFault(cause: string, hint?: string): Failure {
  return refuse("COMPARE-GIT", EXIT.io, cause, { hint });
}

export async function openCommit(
  root: string,
  ref: string,
  { env }: { readonly env: Readonly<Record<string, string | undefined>> },
): Promise<Result<Commit>> {
  const hint = "name a branch, a tag or a commit; in a shallow clone, fetch it first";
  const unknown = refuse("INVOCATION-COMPARE", EXIT.malformed, `${quote(ref)} is not a commit of this repository`, {
    hint,
  });
  if (/^[-^]|\p{Cc}/u.test(ref)) return unknown;
  const unfit = runtimeFault();
  if (unfit) return unfit;
  const { startProgram } = await import("./program.ts");

  async function git(args: readonly string[], onSilentFailure?: Failure): Promise<Result<Uint8Array>> {
    const options = {
      env: { ...process.env, ...env, ...GIT_ENVIRONMENT },
      stdin: "ignore",
      encoding: "buffer",
      reject: false,
      stripFinalNewline: false,
    } as const;
    const running = startProgram("git", ["-C", root, ...args], options);
    if (!running) return gitFault("--since needs git, which is not on the PATH");
    const { failed, code, stdout, stderr } = await running;
    if (!failed) return ok(stdout);
    const said = sanitize(abbreviate(displayText(stderr ?? new Uint8Array()).split("\n")[0] ?? "", 300));
    return said === "" && onSilentFailure
      ? onSilentFailure
      : gitFault(`--since could not read the history: ${said.replace(/^(?:fatal|error): /, "") || code}`);
  }

  const resolved = await git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`], unknown);
  if (!resolved.ok) return resolved;
  const hash = displayText(resolved.value).trim();
  if (!/^[0-9a-f]+$/.test(hash)) return unknown;

  async function entries(path: string): Promise<Result<RegExpExecArray[]>> {
    const listing = await git(["ls-tree", "-z", "--long", hash, "--", path]);
    if (!listing.ok) return listing;
    return ok(
      displayText(listing.value)
        .split("\0")
        .map((line) => TREE_ENTRY.exec(line))
        .filter((entry) => entry !== null),
    );
  }

  return ok({
    hash,
    async read(path) {
      const [name, clean] = [`${ref}:${path}`, cleanPath(path)];
      if (clean === undefined) return unreadable(name, "it is outside the project");
      const found = await entries(clean);
      if (!found.ok) return found;
      const [, mode, object, size] = found.value[0] ?? [];
      if (object === undefined) return ok(undefined);
      if (!mode?.startsWith("100")) return unreadable(name, "it is not a regular file");
      if (Number(size) > DOCUMENT_BYTES) return oversized(name, DOCUMENT_BYTES);
      const bytes = await git(["cat-file", "blob", object]);
      return bytes.ok ? ok({ name, bytes: bytes.value }) : bytes;
    },
    async list(path) {
      const found = await entries(`${path}/`);
      return found.ok ? ok(found.value.map((entry) => entry[4] ?? "")) : found;
    },
  });
}
