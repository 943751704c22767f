// A user's session with one form of jpack, in a copy of the example project.
import { strict as assert } from "node:assert";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { ROOT } from "./folders.ts";

const EXAMPLE_FOLDERS = ["packs", "matrices", "graphs"];
const TIMEOUT_MS = 300_000;

/** How to start the jpack on trial. */
export interface Subject {
  /** The executable, after its launcher if it has one. */
  readonly argv: readonly [string, ...string[]];
  readonly env: Readonly<Record<string, string>>;
  /** Whether it is the Windows build, which need not mean that this machine runs Windows. */
  readonly isWindows: boolean;
}

interface Call {
  readonly exit?: number;
  /** Sent on stdin, as JSON. */
  readonly input?: object;
  readonly env?: Readonly<Record<string, string>>;
}

/** As a subset: objects may have more members, and arrays may not. */
export function assertHolds(actual: unknown, expected: object): void {
  assert(Bun.deepMatch(expected, Object(actual)), `expected ${JSON.stringify(expected)} in ${JSON.stringify(actual)}`);
}

export class Session {
  readonly subject: Subject;
  readonly folder: string;

  /** `folder` is made, as a copy of `project` or else of the example project. */
  constructor(subject: Subject, folder: string, project?: string) {
    this.subject = subject;
    this.folder = folder;
    if (project) cpSync(project, folder, { recursive: true });
    else for (const name of EXAMPLE_FOLDERS) cpSync(join(ROOT, name), this.path(name), { recursive: true });
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  write(name: string, content: string | object): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), typeof content === "string" ? content : JSON.stringify(content));
  }

  start(args: readonly string[], { input, env }: Call = {}) {
    const [program, ...before] = this.subject.argv;
    return execa(program, [...before, ...args], {
      cwd: this.folder,
      env: { ...this.subject.env, ...env },
      extendEnv: false,
      input: input ? JSON.stringify(input) : "",
      reject: false,
      timeout: TIMEOUT_MS,
    });
  }

  /** Returns stdout. A line is split at its spaces. */
  async run(line: string | readonly string[], call: Call = {}): Promise<string> {
    const args = typeof line === "string" ? line.split(" ") : line;
    const { exitCode, shortMessage, stdout, stderr } = await this.start(args, call);
    const output = [shortMessage, stdout.slice(0, 2000), stderr.slice(0, 2000)].filter(Boolean).join("\n");
    assert(exitCode === (call.exit ?? 0), `jpack ${args.join(" ")} should exit ${call.exit ?? 0}\n${output}`);
    return stdout;
  }

  /** Runs a line with `--format json`, and requires the members of `expected` in its answer. */
  async ask<Answer>(line: string, expected: object, call: Call = {}): Promise<Answer> {
    const answer: Answer = JSON.parse(await this.run(`${line} --format json`, call));
    assertHolds(answer, expected);
    return answer;
  }

  /** Speaks MCP to `jpack mcp` or `jpack govern` while `work` runs. */
  async connect<T>(command: "mcp" | "govern", work: (client: Client) => Promise<T>): Promise<T> {
    const [program, ...before] = this.subject.argv;
    const launch = { command: program, args: [...before, command], cwd: this.folder, env: { ...this.subject.env } };
    const client = new Client({ name: "jpack-trial", version: "1" });
    await client.connect(new StdioClientTransport(launch), { timeout: TIMEOUT_MS });
    try {
      // Listing first makes the client hold each answer to its tool's output schema.
      await client.listTools();
      return await work(client);
    } finally {
      await client.close();
    }
  }
}
