import { Parser } from "saxen";
import { quote } from "../../diagnostic/text.ts";
import { decodeReferences, localName } from "../../sheet/xlsx/xml.ts";
import { type SourceFaults, sliceOf, standingFor, trimmed, type Written } from "../written.ts";

/** Names have no prefix: modellers choose prefixes freely, and DMN's namespace differs from version to version. */
export interface XmlElement {
  readonly name: string;
  /** Its opening tag's name. */
  readonly tag: Written;
  readonly attributes: ReadonlyMap<string, string>;
  readonly children: XmlElement[];
  /** Its own text, in pieces. */
  readonly texts: Written[];
}

const DEEPEST = 200;
const UNDEFINED_ENTITY = /&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)[^\s&;<]{0,40};?/;

class Malformed extends Error {
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.hint = hint;
  }
}

function decoded(raw: string): string {
  if (!raw.includes("&")) return raw;
  const entity = UNDEFINED_ENTITY.exec(raw)?.[0];
  if (entity === undefined) return decodeReferences(raw);
  throw new Malformed(`${quote(entity)} is not one of XML's own entities`, "write the text itself, and & as &amp;");
}

/** The root element. No entity is ever expanded or fetched: a document that declares a type is refused. */
export function readXml(file: Written, faults: SourceFaults): XmlElement | undefined {
  const roots: XmlElement[] = [];
  const open: XmlElement[] = [];
  // The parser can give a position only by counting lines from the start, so each token is found after the last.
  let cursor = 0;
  let current = sliceOf(file, 0, 1);
  const advance = (before: string, token: string, after = ""): Written => {
    const start = Math.max(0, file.text.indexOf(before + token + after, cursor)) + before.length;
    cursor = start + token.length;
    current = sliceOf(file, start, cursor);
    return current;
  };

  const parser = new Parser();
  parser.on("openTag", (name, readAttributes) => {
    const tag = advance("<", name);
    if (open.length === DEEPEST) throw new Malformed(`elements are nested more than ${DEEPEST} deep`);
    const attributes = new Map<string, string>();
    for (const [key, value] of Object.entries(readAttributes())) {
      if (!key.includes(":") || !attributes.has(localName(key))) attributes.set(localName(key), decoded(value));
    }
    const element = { name: localName(name), tag, attributes, children: [], texts: [] };
    (open.at(-1)?.children ?? roots).push(element);
    open.push(element);
  });
  parser.on("closeTag", () => open.pop());
  parser.on("text", (raw) => {
    const piece = advance(">", raw, "<");
    open.at(-1)?.texts.push(raw.includes("&") ? standingFor(trimmed(piece), decoded(raw)) : piece);
  });
  parser.on("cdata", (raw) => open.at(-1)?.texts.push(advance("<![CDATA[", raw)));
  parser.on("comment", (raw) => advance("<!--", raw));
  parser.on("attention", (raw) => {
    advance("", raw);
    throw new Malformed("the file has a DOCTYPE, and jpack expands no entities", "remove it: DMN needs none");
  });
  for (const event of ["error", "warn"] as const) {
    parser.on(event, ({ message }) => {
      throw new Malformed(`the file is not well-formed XML: ${message}`);
    });
  }
  try {
    parser.parse(file.text);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    return faults.add("XML", trimmed(current), error.message, error.hint);
  }
  const [root, second] = roots;
  if (root !== undefined && second === undefined) return root;
  return faults.add("XML", second?.tag ?? file, "the file is not well-formed XML: it must have one root element");
}

export function childrenOf(element: XmlElement | undefined, name: string): XmlElement[] {
  return element?.children.filter((child) => child.name === name) ?? [];
}

export function childOf(element: XmlElement | undefined, name: string): XmlElement | undefined {
  return element?.children.find((child) => child.name === name);
}

export function contentOf({ tag, texts }: XmlElement): Written {
  const [first, ...others] = texts.filter(({ text }) => text.trim() !== "");
  if (first === undefined) return standingFor(tag, "");
  return trimmed(others.length === 0 ? first : standingFor(first, texts.map(({ text }) => text).join("")));
}

/** A blank attribute counts as none. */
export function attributeOf(element: XmlElement | undefined, name: string): Written | undefined {
  const value = element?.attributes.get(name)?.trim();
  return element && value ? standingFor(element.tag, value) : undefined;
}
