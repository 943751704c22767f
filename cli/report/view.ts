import colors from "picocolors";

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
  const { green, red, yellow, bold, dim, cyan } = colors.createColors(colour);
  return { good: green, bad: red, warn: yellow, strong: bold, faint: dim, accent: cyan };
}
