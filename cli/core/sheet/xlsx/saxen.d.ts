// The package ships no types. This is the part that we use.
declare module "saxen" {
  type Decode = (text: string) => string;

  export class Parser {
    on(
      event: "openTag",
      handle: (name: string, attributes: () => Record<string, string>, decode: Decode) => void,
    ): this;
    on(event: "closeTag" | "cdata" | "comment" | "attention", handle: (text: string) => void): this;
    on(event: "text", handle: (text: string, decode: Decode) => void): this;
    on(event: "error" | "warn", handle: (error: Error) => void): this;
    parse(xml: string): void;
    write(xml: string): this;
    end(): void;
  }
}
