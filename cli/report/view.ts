// A named import of `inspect` would load it even for a run without colour.
import util from "node:util";

type Paint = (text: string) => string;

/** How text looks on the stream that it is going to. Users' text must be sanitized before it is painted. */
export interface View {
  readonly good: Paint;
  readonly bad: Paint;
  readonly warn: Paint;
  readonly strong: Paint;
  readonly faint: Paint;
  readonly accent: Paint;
}

export function viewFor(colour: boolean): View {
  // Colour libraries touch process.stdout as they load, which would double the time of a small run.
  const paint = (style: keyof typeof util.inspect.colors): Paint => {
    const [on, off] = (colour && util.inspect.colors[style]) || [];
    return (text) => (on === undefined || text === "" ? text : `\u001b[${on}m${text}\u001b[${off}m`);
  };
  return {
    good: paint("green"),
    bad: paint("red"),
    warn: paint("yellow"),
    strong: paint("bold"),
    faint: paint("dim"),
    accent: paint("cyan"),
  };
}
