import { realpathSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { abbreviate, quote, quotePath, sanitize } from "../core/diagnostic/text.ts";
import { MIB } from "../core/json/limits.ts";
import { sorted } from "../core/json/order.ts";
import { displayText, type Source } from "../core/json/source.ts";
import { cleanPath, escapesAsWritten, escapesByLink, isEscape, MOST_LINKS } from "./confine.ts";
import { existsOnDisk, type Files } from "./files.ts";
import { isNodeBefore } from "./node-version.ts";
import { lfsObjectOf, oversized, readRegularFile, unreadable } from "./read-file.ts";
import type { Environment } from "./terminal.ts";

/** One commit of the repository that holds a folder. Paths here start at the repository's root. */
export interface Commit {
  readonly hash: string;
  /** Where the folder is today: `.` for the root. */
  readonly folder: string;
  /** A folder as the commit has it, through links and into submodules. */
  filesIn(folder: string): Files;
  /** The commit's files of some kind that the working tree no longer has. */
  goneFiles(wanted: (path: string) => boolean): Result<string[]>;
  isOnDisk(path: string): boolean;
  /** Where a file of today's is once links are followed. */
  realPath(path: string): string;
  /** The checkout within this one that holds a file today, if the commit has no submodule there. */
  unknownCheckoutOf(path: string): string | undefined;
}

/** Runs git in a folder, and gives what it printed. */
type Git = (folder: string, args: readonly string[], input?: string) => Result<Buffer>;

const OLDEST_NODE = 22;
const TREE_ENTRY = /^(\d+) \w+ ([0-9a-f]+)\t(.*)$/s;
const MERGE_BASE = /\.\.\.(?:HEAD)?$/;
/** Starting git costs more than a small file does, so those of one folder are fetched together, up to these sizes. */
const SMALL_FILE = MIB / 4;
const SMALL_FILES = 32 * MIB;

/** Git must find the repository from the folder, even inside a hook, and must not go to the network for a file. */
const GIT_ENVIRONMENT = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_NO_LAZY_FETCH: "1",
  GIT_LITERAL_PATHSPECS: "1",
};

function gitFault(cause: string, hint?: string): Failure {
  return refuse("COMPARE-GIT", EXIT.io, cause, { hint });
}

/** Whether the history could not be read, as opposed to holding something unfit. */
export function isGitFault(
  result: Result<unknown>,
): result is Failure & { readonly refusal: { readonly code: "JPS-COMPARE-GIT" } } {
  return !result.ok && result.refusal.code === "JPS-COMPARE-GIT";
}

async function gitWith(env: Environment): Promise<Result<Git>> {
  if (isNodeBefore(OLDEST_NODE, 0)) {
    const message = `--since needs Node ${OLDEST_NODE} or later, Bun or Deno, and this is Node ${process.versions.node}`;
    const hint = "save the old pack with `git show REF:PATH`, and compare the two files";
    return refuse("CAPABILITY-UNSUPPORTED", EXIT.unsupported, message, { hint });
  }
  const { runProgram } = await import("./program.ts");
  const options = {
    env: { ...process.env, ...env, ...GIT_ENVIRONMENT },
    encoding: "buffer",
    maxBuffer: 1024 * MIB,
    reject: false,
    stripFinalNewline: false,
  } as const;
  return ok((folder, args, input = "") => {
    const run = runProgram("git", ["-C", folder, ...args], { ...options, input });
    if (!run) return gitFault("--since needs git, which is not on the PATH");
    if (!run.failed) return ok(Buffer.from(run.stdout.buffer, run.stdout.byteOffset, run.stdout.length));
    const lines = displayText(run.stderr ?? new Uint8Array()).split("\n");
    const said = (lines.find((line) => line.startsWith("fatal: ")) ?? lines[0] ?? "").replace(/^(?:fatal|error): /, "");
    return gitFault(
      `--since could not read the history: ${sanitize(abbreviate(said, 300)) || (run.code ?? "git failed")}`,
    );
  });
}

function lineOf(output: Result<Buffer>): string | undefined {
  return output.ok ? output.value.toString().replace(/\n$/, "") : undefined;
}

/** A file, link, folder or submodule of a commit. */
interface Entry {
  readonly kind: "file" | "link" | "folder" | "submodule";
  readonly object: string;
  /** Where it would be on disk. */
  readonly path: string;
  /** The checkout whose store holds the object. */
  readonly repository: string;
}

function kindOf(mode: string): Entry["kind"] {
  if (mode === "120000") return "link";
  if (mode === "160000") return "submodule";
  return mode.startsWith("100") ? "file" : "folder";
}

/** The trees and blobs of a repository and its submodules, each fetched once. */
class Objects {
  private readonly git: Git;
  private readonly trees = new Map<string, Result<Map<string, Entry>>>();
  private readonly blobs = new Map<string, Uint8Array>();
  private readonly prefetched = new Set<string>();

  constructor(git: Git) {
    this.git = git;
  }

  /** A failure to read an object, with the advice that suits this kind of clone. */
  explain(failure: Failure, { kind, path, repository }: Entry): Failure {
    if (kind === "submodule") {
      const message = `--since could not read the submodule ${quotePath(posix.basename(path))} as the commit has it`;
      return gitFault(message, "run `git submodule update --init`, and fetch that commit in the submodule");
    }
    const isPartial = this.git(repository, [
      "config",
      "--get-regexp",
      "^(remote\\..*\\.promisor|extensions\\.partialclone)$",
    ]).ok;
    const hint =
      "this is a partial clone, and jpack fetches nothing: clone without --filter, or first run `git archive REF >/dev/null`, which fetches that commit's files";
    return isPartial ? gitFault(failure.refusal.message, hint) : failure;
  }

  entriesOf(folder: Entry): Result<Map<string, Entry>> {
    const entries = this.trees.get(folder.path) ?? this.readTree(folder);
    this.trees.set(folder.path, entries);
    return entries;
  }

  private readTree(folder: Entry): Result<Map<string, Entry>> {
    const { object, repository } = folder;
    const listing = this.git(repository, ["ls-tree", "-z", "--full-tree", object]);
    if (!listing.ok) return this.explain(listing, folder);
    const entries = new Map<string, Entry>();
    for (const line of listing.value.toString().split("\0")) {
      const [, mode, object, name] = TREE_ENTRY.exec(line) ?? [];
      if (mode === undefined || object === undefined || name === undefined) continue;
      const kind = kindOf(mode);
      const path = join(folder.path, name);
      entries.set(name, { kind, object, path, repository: kind === "submodule" ? path : repository });
    }
    return ok(entries);
  }

  /** Whatever goes wrong here is met again, and reported, when a file that it touches is read. */
  prefetch(folder: Entry): void {
    const entries = this.prefetched.has(folder.path) ? undefined : this.entriesOf(folder);
    this.prefetched.add(folder.path);
    if (!entries?.ok) return;
    const asLines = (objects: readonly string[]): string => objects.map((object) => `${object}\n`).join("");
    const files = [...entries.value.values()].filter(({ kind }) => kind === "file").map(({ object }) => object);
    const sizes = lineOf(this.git(folder.repository, ["cat-file", "--batch-check"], asLines(files))) ?? "";
    const small: string[] = [];
    let total = 0;
    for (const [, object = "", size] of sizes.matchAll(/^(\w+) blob (\d+)$/gm)) {
      if (Number(size) > SMALL_FILE || total > SMALL_FILES) continue;
      total += Number(size);
      small.push(object);
    }
    const batch = this.git(folder.repository, ["cat-file", "--batch"], asLines(small));
    // Each object comes as the line `NAME blob SIZE`, its bytes, and a newline.
    for (let at = 0; batch.ok && at < batch.value.length; ) {
      const start = batch.value.indexOf("\n", at) + 1;
      const [object = "", type, size] = batch.value.toString("latin1", at, start).split(" ");
      if (type !== "blob") return;
      this.blobs.set(object, batch.value.subarray(start, start + Number(size)));
      at = start + Number(size) + 1;
    }
  }

  read(file: Entry, name: string, limit: number): Result<Source> {
    let bytes = this.blobs.get(file.object);
    if (!bytes) {
      const size = this.git(file.repository, ["cat-file", "-s", file.object]);
      if (Number(lineOf(size)) > limit) return oversized(name, limit);
      const blob = this.git(file.repository, ["cat-file", "blob", file.object]);
      if (!blob.ok) return this.explain(blob, file);
      bytes = blob.value;
    }
    const stored = lfsObjectOf(bytes);
    if (stored !== undefined) return this.readLfs(stored, file, name, limit);
    return bytes.length > limit ? oversized(name, limit) : ok({ name, bytes });
  }

  private readLfs(object: string, { repository }: Entry, name: string, limit: number): Result<Source> {
    const store = lineOf(this.git(repository, ["rev-parse", "--path-format=absolute", "--git-common-dir"])) ?? "";
    const path = join(store, "lfs", "objects", object.slice(0, 2), object.slice(2, 4), object);
    if (existsOnDisk(path)) return readRegularFile(path, name, limit);
    return gitFault(
      `${quotePath(name)} is kept in Git LFS, and has not been fetched`,
      "run `git lfs fetch origin REF`",
    );
  }
}

/** The folder that `names` lead to from `top`, or undefined if there is none. A link may not lead out of `top`. */
function descend(objects: Objects, top: Entry, names: string[], path: string): Result<Entry | undefined> {
  const chain = [top];
  let links = 0;
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    if (name === "." || name === "") continue;
    if (name === "..") {
      if (chain.length === 1) return escapesByLink(path);
      chain.pop();
      continue;
    }
    const entries = objects.entriesOf(chain.at(-1) ?? top);
    if (!entries.ok) return entries;
    const entry = entries.value.get(name);
    if (!entry || entry.kind === "file") return ok(undefined);
    if (entry.kind !== "link") {
      chain.push(entry);
      continue;
    }
    const link = objects.read(entry, path, MIB);
    if (!link.ok) return link;
    const target = displayText(link.value.bytes);
    if (posix.isAbsolute(target) || ++links > MOST_LINKS) return escapesByLink(path);
    names.unshift(...target.split("/"));
  }
  return ok(chain.at(-1));
}

function filesBelow(objects: Objects, root: Result<Entry | undefined>, display: Files["display"]): Files {
  function folderAt(path: string, part: (clean: string) => string): Result<Entry | undefined> {
    const clean = cleanPath(path);
    if (clean === undefined) return escapesAsWritten(path);
    return root.ok && root.value ? descend(objects, root.value, part(clean).split("/"), path) : root;
  }

  function find(path: string): Result<{ readonly folder: Entry; readonly entry: Entry } | undefined> {
    const parent = folderAt(path, posix.dirname);
    if (!parent.ok) return parent;
    const folder = parent.value;
    if (!folder) return ok(undefined);
    const entries = objects.entriesOf(folder);
    if (!entries.ok) return entries;
    const entry = entries.value.get(posix.basename(cleanPath(path) ?? ""));
    return ok(entry && { folder, entry });
  }

  return {
    display,
    read(path, limit) {
      const name = display(path);
      const found = find(path);
      if (!found.ok) return found;
      if (!found.value) return unreadable(name, "there is no such file");
      const { folder, entry } = found.value;
      if (entry.kind !== "file")
        return unreadable(name, entry.kind === "link" ? "it is a symbolic link" : "it is a folder");
      objects.prefetch(folder);
      return objects.read(entry, name, limit);
    },
    list(path) {
      const folder = folderAt(path, String);
      if (!folder.ok) return folder;
      if (!folder.value) return unreadable(display(path), "there is no such folder");
      const entries = objects.entriesOf(folder.value);
      return entries.ok ? ok(sorted(entries.value.keys())) : entries;
    },
    exists(path) {
      const found = find(path);
      return found.ok ? found.value !== undefined : cleanPath(path) !== undefined;
    },
    escapes: (path) => isEscape(find(path)),
  };
}

/** `REF...` is the merge base of REF and HEAD: the last commit that both have. */
function resolveCommit(git: Git, top: string, ref: string): Result<string> {
  const name = ref.replace(MERGE_BASE, "");
  const unfit = (message: string, hint: string): Failure =>
    refuse("INVOCATION-COMPARE", EXIT.malformed, message, { hint });
  const verify = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`];
  const hash = /^[-^]|\p{Cc}/u.test(name) ? undefined : lineOf(git(top, verify));
  if (hash === undefined || !/^[0-9a-f]+$/.test(hash)) {
    const hint =
      "name a branch, a tag or a commit, with `...` after it for the merge base; in a shallow clone, fetch it first";
    return unfit(`${quote(ref)} is not a commit of this repository`, hint);
  }
  const base = name === ref ? hash : lineOf(git(top, ["merge-base", hash, "HEAD"]));
  if (base !== undefined) return ok(base);
  const hint = "in a shallow clone, run `git fetch --unshallow`, or check out with `fetch-depth: 0`";
  return unfit(`${quote(name)} and HEAD have no merge base in this clone`, hint);
}

export async function openCommit(root: string, ref: string, env: Environment): Promise<Result<Commit>> {
  const started = await gitWith(env);
  if (!started.ok) return started;
  const git = started.value;
  const found = git(root, ["rev-parse", "--show-toplevel"]);
  if (!found.ok) return found;
  const top = lineOf(found) ?? root;
  const hash = resolveCommit(git, top, ref);
  if (!hash.ok) return hash;
  const here = posix.normalize(lineOf(git(root, ["rev-parse", "--show-prefix"])) ?? "").replace(/\/$/, "");
  const objects = new Objects(git);
  const tree: Entry = { kind: "folder", object: hash.value, path: top, repository: top };
  return ok({
    hash: hash.value,
    folder: here,
    filesIn(folder) {
      const display = (path: string): string => `${ref}:${folder === here ? path : posix.join(folder, path)}`;
      return filesBelow(objects, descend(objects, tree, folder.split("/"), folder), display);
    },
    isOnDisk: (path) => existsOnDisk(join(top, path)),
    realPath(path) {
      try {
        return relative(realpathSync(top), realpathSync(join(top, path))).replaceAll(sep, "/");
      } catch {
        return path;
      }
    },
    unknownCheckoutOf(path) {
      const names = path.split("/");
      const folders = names.slice(1).map((_, depth) => names.slice(0, depth + 1).join("/"));
      return folders.find((folder) => {
        const former = existsOnDisk(join(top, folder, ".git")) && descend(objects, tree, folder.split("/"), folder);
        return former && !(former.ok && former.value?.kind === "submodule");
      });
    },
    goneFiles(wanted) {
      const listing = git(top, ["ls-tree", "-r", "-z", "--name-only", hash.value]);
      if (!listing.ok) return objects.explain(listing, tree);
      const paths = listing.value.toString().split("\0");
      return ok(paths.filter((path) => wanted(path) && !existsOnDisk(join(top, path))));
    },
  });
}
