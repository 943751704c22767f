// Reads a line of shell as the commands that it runs. `git add "a b" && git push` gives
//   [{ program: "git", words: ["add", "a b"] }, { program: "git", words: ["push"] }]
// Only what is known to hide nothing is read. It loads the parser, so import it lazily.
import { type Command, parse, type Redirection, type SyntaxNode, type Word } from "unbash";
import { quote } from "../core/diagnostic/text.ts";

export type SimpleCommand = {
  readonly program: string;
  readonly words: readonly string[];
};

/** `obstacle` completes the sentence "The line has …". */
export type ShellReading = { readonly commands: readonly SimpleCommand[] } | { readonly obstacle: string };

const LONGEST_LINE = 65_536;

function names(text: string): string[] {
  return text.trim().split(/\s+/);
}

const SHELLS = names("sh ash bash csh cmd dash fish ksh mksh nu powershell pwsh rbash tcsh wsl yash zsh");
/** They run their arguments or their input as a command. */
const WRAPPERS = names(`
  arch at awk batch bunx busybox bwrap caffeinate catchsegv chroot chrt daemonize doas entr env expect fakeroot
  firejail flock gawk gdb gosu ionice ltrace mawk nawk newgrp nice nocorrect noglob nohup npx nsenter numactl
  parallel pkexec pnpx prlimit proot proxychains repeat rlwrap run0 runuser screen script setarch setpriv setsid sg
  ssh sshpass stdbuf strace su sudo systemd-run taskset time timeout tmux toybox unbuffer unshare uvx valgrind watch
  xargs xvfb-run`);
/** They run text, or change what a later word means. */
const BUILTINS = names(`
  . - alias autoload bind builtin command compgen complete coproc declare emulate enable eval exec export fc getopts
  hash jobs let local mapfile read readarray readonly set setopt shopt source trap typeset unalias unset unsetopt
  zmodload`);
const OPAQUE_PROGRAMS: ReadonlySet<string> = new Set([...SHELLS, ...WRAPPERS, ...BUILTINS]);

/** With `exec` or `run`, they start the command that follows in an environment or a container. */
const LAUNCHERS = names(`
  asdf bundle conda direnv docker docker-compose dotenv hatch kubectl mamba micromamba mise nix pdm pipenv pipx pixi
  podman poetry pyenv rbenv rustup uv`);
/** Without a script, they run their input. */
const INTERPRETERS: ReadonlySet<string> = new Set(names("node perl php python ruby"));

/** The words with which another program runs text. Bash evaluates the subscript of a variable that `-v` names. */
const OPAQUE_WORDS: ReadonlyMap<string, RegExp> = new Map([
  ["find", /^-(?:exec|execdir|ok|okdir)$/],
  ["git", /^(?:--config-env=)?(?:alias\.|core\.(?:editor|fsmonitor|pager|sshCommand))|^--exec(?:=|$)|^foreach$/i],
  ["printf", /^-v/],
  ["test", /^-[vR]$/],
  ["[", /^-[vR]$/],
  ["wait", /^-\w*p/],
  ["python", /^-[A-Za-z]*c/],
  ["perl", /^-\w*[eE]/],
  ["ruby", /^-\w*e/],
  ["php", /^-r/],
  ["node", /^(?:-[ep]+$|--eval|--print)/],
  ["bun", /^(?:-[ep]+$|--eval|--print|exec$|x$)/],
  ["deno", /^eval$/],
  ["npm", /^(?:exec|x)$/],
  ["pnpm", /^(?:exec|dlx)$/],
  ["yarn", /^(?:exec|dlx)$/],
  ...LAUNCHERS.map((name) => [name, /^(?:exec|run)$/] as const),
]);

/** A NUL ends the line for some shells, and a carriage return is a blank for some. */
const CONTROL = /(?![\t\n])\p{Cc}/u;
const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\$`])*"/gs;
/** In what is left of a word without its quoted parts. zsh expands a leading `=`. */
const EXPANDING = /[$`*?[\]{}()<>|&;'"\\ \t\n]|(?:^|[=:])~|^=./;
const CONTINUATION = "\\\n";

class Obstacle {
  readonly what: string;

  constructor(what: string) {
    this.what = what;
  }
}

/** The word's own text is judged, so that a form which the parser takes for plain text is not trusted. */
function literal({ text, value }: Word): string {
  if (EXPANDING.test(text.replace(QUOTED, "_"))) throw new Obstacle(`${quote(text)}, which the shell may expand`);
  // The shell joins the lines before it looks for a keyword, an assignment or a descriptor.
  if (text.includes(CONTINUATION)) throw new Obstacle("a word that is continued on the next line");
  return value;
}

/** Only `2>&1` and its like, which open no file. */
function checkRedirection(redirection: Redirection): void {
  const joinsStreams =
    redirection.type === "Redirect" &&
    redirection.operator === ">&" &&
    redirection.descriptor?.type !== "FileDescriptorVariable" &&
    (redirection.descriptor?.value ?? 1) <= 2 &&
    /^[12]$/.test(redirection.target?.text ?? "");
  if (!joinsStreams) throw new Obstacle("a redirection");
}

function checkProgram({ program, words }: SimpleCommand): void {
  const file = program.replace(/.*[/\\]/s, "").toLowerCase();
  const name = file.replace(/\.exe$/, "");
  const unversioned = name.replace(/-?[\d.]+$/, "");
  if (OPAQUE_PROGRAMS.has(name) || OPAQUE_PROGRAMS.has(unversioned) || program.startsWith("%"))
    throw new Obstacle(`${quote(program)}, which can hide a command`);
  if (INTERPRETERS.has(unversioned) && (words.length === 0 || words.includes("-")))
    throw new Obstacle(`${quote(program)}, which runs its input`);
  const opaque = words.find((word) => OPAQUE_WORDS.get(unversioned)?.test(word));
  if (opaque !== undefined) throw new Obstacle(`${quote(`${program} ${opaque}`)}, which can hide a command`);
}

function simpleCommand({ name, prefix, args, redirects }: Command): SimpleCommand {
  redirects.forEach(checkRedirection);
  const words = args.filter((argument) => argument.type === "Word");
  if (words.length < args.length || prefix.some(({ type }) => type === "Assignment"))
    throw new Obstacle("an assignment to a variable");
  if (!name) throw new Obstacle("a redirection");
  const command = { program: literal(name), words: words.map(literal) };
  checkProgram(command);
  return command;
}

function commandsIn(node: SyntaxNode): SimpleCommand[] {
  switch (node.type) {
    case "Command":
      return [simpleCommand(node)];
    case "Script":
    case "CompoundList":
    case "AndOr":
      return node.commands.flatMap(commandsIn);
    case "Pipeline":
      if (node.prefixes.some(({ type }) => type === "Time")) throw new Obstacle("`time`, which can hide a command");
      return node.commands.flatMap(commandsIn);
    case "Statement":
      return commandsIn(node.command);
    case "Subshell":
      return commandsIn(node.body);
    case "Redirected":
      node.redirects.forEach(checkRedirection);
      return commandsIn(node.command);
    default:
      throw new Obstacle("a loop, a condition, a function or braces");
  }
}

export function readCommands(line: string): ShellReading {
  if (line.length > LONGEST_LINE) return { obstacle: `more than ${LONGEST_LINE} characters` };
  if (CONTROL.test(line)) return { obstacle: "a control character" };
  const script = parse(line);
  if (script.errors?.length) return { obstacle: "a syntax error" };
  try {
    return { commands: commandsIn(script) };
  } catch (thrown) {
    if (thrown instanceof Obstacle) return { obstacle: thrown.what };
    throw thrown;
  }
}
