import { EXIT, type ExitCode, type Failure, ok, type Result, refuse, type Success } from "../core/diagnostic/result.ts";
import type { Source } from "../core/json/source.ts";
import type { Permit, Write } from "../host/permit.ts";
import type { Surroundings } from "../host/terminal.ts";
import { chosenConfig, findProject, openProject } from "./open.ts";
import type { Project } from "./project.ts";

/** Where a call works, and what it may do there. A door makes one for each call. */
export interface Workspace<W extends Write = never> extends Surroundings {
  /** The configuration that the call or the environment chose, if either did. */
  readonly config: string | undefined;
  /** Whether the call itself chose it, so that it must be sound even where no project is needed. */
  readonly namesConfig: boolean;
  /** The project, opened when it is first asked for. It is an error if there is none. */
  readonly project: () => Result<Project>;
  /** The project, or undefined where there is none. `configured` passes over a bare `packs/` folder. */
  readonly findProject: (only?: "configured") => Result<Project | undefined>;
  /** What was asked for, as payloads and records name it. */
  readonly command: string;
  readonly permit: Permit<W>;
  readonly readStdin: (limit: number) => Result<Source>;
  /** Whether the caller may name nothing outside the project, as an agent may not. */
  readonly isConfined: boolean;
  /** The most that the caller can be sent, so that work on a larger report can stop early. */
  readonly reportBytes?: number | undefined;
  /** Whether the reader will be shown failing rows only, so that passing ones need not be kept. */
  readonly omitPassedRows: boolean;
  /** How many failing rows of one pack the reader will be shown, if not all. */
  readonly mostFailingRows?: number | undefined;
  /** Long work awaits this between its parts. It reports progress, and answers false once the call is cancelled. */
  readonly proceed: (done: number, total: number, label: string) => Promise<boolean>;
}

type ProjectAccess = Pick<Workspace, "cwd" | "env" | "config" | "namesConfig" | "project" | "findProject">;

/** The part of a workspace that finds its project on disk. */
export function onDisk({ cwd, env }: Surroundings, config: string | undefined): ProjectAccess {
  const around = { cwd, env };
  let opened: Result<Project> | undefined;
  return {
    ...around,
    config: chosenConfig(around, config),
    namesConfig: Boolean(config),
    project() {
      opened ??= openProject(around, config);
      return opened;
    },
    findProject: (only) => findProject(around, config, only),
  };
}

/** A command's members of the payload. The door puts the envelope in front of them. */
export interface Report {
  readonly status: string;
}

export interface Answer<R extends Report = Report> {
  readonly report: R;
  readonly exit: ExitCode;
  /** A file's text. It is the MCP result's text, and on argv it replaces the human report. */
  readonly document?: string | undefined;
  /** Remarks for stderr. */
  readonly notes?: readonly string[] | undefined;
  /** For stderr too, but not beside JSON, whose payload has them. */
  readonly warnings?: readonly string[] | undefined;
  /** The project that the report is about, for a renderer that shows its packs and graphs too. */
  readonly subjects?: (() => Project) | undefined;
}

export function answer<R extends Report>(
  report: R,
  exit: ExitCode = EXIT.ok,
  extras?: Pick<Answer, "document" | "notes" | "warnings" | "subjects">,
): Success<Answer<R>> {
  return ok({ report, exit, ...extras });
}

export function cancelled(): Failure {
  return refuse("CANCELLED", EXIT.io, "the call was cancelled");
}

/** Told what share of one pack's work is done. It answers false once the call is cancelled. */
export type Proceed = (share: number) => Promise<boolean>;

export async function stepThrough<T>(steps: Generator<number, Result<T>>, proceed?: Proceed): Promise<Result<T>> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    if (proceed && !(await proceed(step.value))) return cancelled();
  }
}
