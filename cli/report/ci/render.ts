import type { Project } from "../../workspace/project.ts";
import type { Format } from "./formats.ts";
import { github } from "./github.ts";
import { junit } from "./junit.ts";
import { pathsFrom } from "./paths.ts";
import type { Results } from "./results.ts";
import { sarif } from "./sarif.ts";

/** There is no project if the run could not start. */
export async function render(format: Format, results: Results, project?: Project): Promise<string> {
  if (format === "html") return (await import("../html/page.ts")).htmlPage(results, project);
  return [...{ junit, sarif, github }[format](results, pathsFrom(process.cwd()))].join("");
}
