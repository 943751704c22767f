import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { EXECUTABLE, folderWith } from "../../argv/testing/run.ts";

const ENV = {
  PATH: dirname(EXECUTABLE) + delimiter + process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export function shell(cwd, command, env = {}) {
  const options = { cwd, env: { ...ENV, ...env }, extendEnv: false, reject: false, stripFinalNewline: false };
  return execa("sh", ["-c", `exec 2>&1; ${command}`], options);
}

function side(diff, sign) {
  const lines = diff.split("\n").filter((line) => line.startsWith(sign));
  return lines.map((line) => line.slice(1)).join("\n");
}

/**
 * Follows a page in an empty folder, and gives the page as it should read. A `console` block is run, a `diff` block
 * with `file=` is applied wherever it fits, and any other block with `file=` is saved.
 */
export async function follow(page) {
  let [cwd, status, text, from] = [folderWith(), 0, "", 0];
  for (const { 0: whole, 1: kind, 2: file, 3: body, index } of page.matchAll(
    /^```(\w+)(?: file=(\S+))?\n(.*?)^```/gms,
  )) {
    if (file) {
      const path = join(cwd, file);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(
        path,
        kind === "diff" ? readFileSync(path, "utf8").replaceAll(side(body, "-"), side(body, "+")) : body,
      );
    }
    if (kind !== "console") continue;
    let session = "";
    for (const [, command] of body.matchAll(/^\$ (.*)$/gm)) {
      const { stdout, exitCode } = await shell(cwd, `(exit ${status}); ${command}`);
      if (command.startsWith("cd ")) cwd = join(cwd, command.slice(3));
      session += `$ ${command}\n${stdout}`;
      status = exitCode;
    }
    text += `${page.slice(from, index)}\`\`\`console\n${session}\`\`\``;
    from = index + whole.length;
  }
  return { text: text + page.slice(from), cwd };
}
