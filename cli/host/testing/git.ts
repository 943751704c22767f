import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { folderWith } from "../../argv/testing/run.ts";

const SETTINGS = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"];

export function gitIn(cwd) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  return (...args) => execFileSync("git", [...settings, ...args], { cwd, env, stdio: "pipe" }).toString();
}

/** A repository whose branch `main` has one commit, of `files`. */
export function committed(files) {
  const root = folderWith(files);
  const git = gitIn(root);
  function commit() {
    git("add", "-A");
    git("commit", "-m", "Change");
  }
  /** Strings and bytes are written as they are, anything else as JSON. */
  function save(path, content) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    const raw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(root, path), raw ? content : JSON.stringify(content));
  }
  git("init", "-b", "main");
  commit();
  return { root, git, commit, save };
}
