import type { Project } from "../../workspace/project.ts";
import type { Report } from "../../workspace/workspace.ts";
import type { Formats, Renderer } from "../formats.ts";
import type * as Collect from "./collect.ts";
import type { Results } from "./results.ts";

const FORMATS = ["junit", "sarif", "github", "html"] as const;
export type Format = (typeof FORMATS)[number];

type Collector<R> = (collect: typeof Collect) => (report: R, project: Project) => Results;

/** The formats for CI of a command that runs tests. None of their code loads until one is asked for. */
export function ciFormats<R extends Report>(command: string, pick: Collector<R>): Formats<R> {
  const load = () => Promise.all([import("./collect.ts"), import("./render.ts")]);
  const renderer =
    (format: Format): Renderer<R> =>
    async (report, _view, subjects) => {
      if (!subjects) throw new Error(`${command} did not pass on its project`);
      const [collect, { render }] = await load();
      return render(format, pick(collect)(report, subjects()), subjects());
    };
  return {
    others: Object.fromEntries(FORMATS.map((format) => [format, renderer(format)])),
    async refusal(format, _name, refusal) {
      const [{ refusedResults }, { render }] = await load();
      return render(format as Format, refusedResults(command, refusal));
    },
  };
}
