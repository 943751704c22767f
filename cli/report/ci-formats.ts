import type { Project } from "../workspace/project.ts";
import type { Report } from "../workspace/workspace.ts";
import type * as Collect from "./ci/collect.ts";
import type { Results } from "./ci/results.ts";
import type { Formats, Output, Renderer } from "./formats.ts";

const FORMATS = ["junit", "sarif", "github", "html"] as const;
type Format = (typeof FORMATS)[number];

type Collector<R> = (collect: typeof Collect) => (report: R, project: Project) => Results;

/** There is no project if the run could not start. */
async function render(format: Format, results: Results, project?: Project): Promise<Output> {
  if (format === "html") return (await import("./html/page.ts")).htmlPage(results, project);
  const pathOf = (await import("./ci/paths.ts")).pathsFrom(process.cwd());
  switch (format) {
    case "junit":
      return (await import("./ci/junit.ts")).junit(results, pathOf);
    case "sarif":
      return (await import("./ci/sarif.ts")).sarif(results, pathOf);
    case "github":
      return (await import("./ci/github.ts")).github(results, pathOf);
  }
}

/** The formats for CI of a command that runs tests. None of their code loads until one is asked for. */
export function ciFormats<R extends Report>(command: string, pick: Collector<R>): Formats<R> {
  const renderer =
    (format: Format): Renderer<R> =>
    async (report, _view, subjects) => {
      if (!subjects) throw new Error(`${command} did not pass on its project`);
      const collect = await import("./ci/collect.ts");
      return render(format, pick(collect)(report, subjects()), subjects());
    };
  return {
    others: Object.fromEntries(FORMATS.map((format) => [format, renderer(format)])),
    async refusal(format, _name, refusal) {
      const { refusedResults } = await import("./ci/collect.ts");
      return render(format as Format, refusedResults(command, refusal));
    },
  };
}
