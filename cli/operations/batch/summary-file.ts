import { closeSync, existsSync, lstatSync, openSync, rmSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { EXIT, type Failure, refuse } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { stringify } from "../../core/json/stringify.ts";
import { isSpreadsheet } from "../../core/sheet/file-kind.ts";
import type { Permit } from "../../host/permit.ts";
import { readSome } from "../../host/read-file.ts";
import { describeSystemError } from "../../host/system-error.ts";
import { writeNewFile } from "../../host/write-file.ts";
import { badGate, type GateSummary } from "./gate.ts";

const CODE = "GATE-SUMMARY-WRITE";

function unwritable(path: string, cause: string): Failure {
  return refuse(CODE, EXIT.io, `cannot write the gate summary ${quotePath(path)}: ${cause}`);
}

/** A pack, a configuration, a lock, a matrix, a graph or a trail. Each but a spreadsheet names its version near its start. */
function isProjectFile(target: string): boolean {
  if (isSpreadsheet(target)) return true;
  const head = Buffer.alloc(2 ** 16);
  const descriptor = openSync(target, "r");
  try {
    const text = head.toString("utf8", 0, readSome(descriptor, head));
    return /"(?:(?:spec|config|lock|matrix|format|record)Version|cases)"\s*:/.test(text);
  } finally {
    closeSync(descriptor);
  }
}

/** Removes an earlier run's summary, so that a run that dies leaves no verdict behind. `inputs` are never touched. */
export function clearSummary(
  permit: Permit<"new-file">,
  cwd: string,
  path: string,
  inputs: readonly string[],
): Failure | undefined {
  permit.demand("new-file");
  if (path === "" || path === "-") return badGate("--gate-summary needs the name of a file");
  const target = resolve(cwd, path);
  try {
    const found = lstatSync(target, { bigint: true, throwIfNoEntry: false });
    if (found === undefined)
      return existsSync(dirname(target)) ? undefined : unwritable(path, "there is no such folder");
    if (!found.isFile()) return unwritable(path, "it is not a regular file");
    const isTarget = (input: string): boolean => {
      const other = statSync(resolve(cwd, input), { bigint: true, throwIfNoEntry: false });
      return other?.dev === found.dev && other.ino === found.ino;
    };
    if (inputs.some(isTarget)) return badGate(`--gate-summary would replace ${quotePath(path)}, which this run reads`);
    if (isProjectFile(target)) return badGate(`--gate-summary would replace ${quotePath(path)}, a file of the project`);
    rmSync(target);
    return undefined;
  } catch (error) {
    return unwritable(path, describeSystemError(error));
  }
}

export function writeSummary(
  permit: Permit<"new-file">,
  cwd: string,
  path: string,
  summary: GateSummary,
): Failure | undefined {
  const written = writeNewFile(permit, { cwd, path, text: `${stringify(summary)}\n`, code: CODE });
  return written.ok ? undefined : written;
}
