import { count, describeSize, quote } from "../diagnostic/text.ts";
import { numberFromToken } from "./exact-number.ts";
import { describeCharacter, Fault, type FaultKind, syntaxHint } from "./fault.ts";
import { type JsonLimits, ROW_DEPTH } from "./limits.ts";
import { pointerTo } from "./pointer.ts";
import { byteLength } from "./source.ts";
import { type Json, setMember } from "./value.ts";

const NUMBER = /-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
const WORDS = [
  ["true", true],
  ["false", false],
  ["null", null],
] as const;

class Parser {
  private readonly text: string;
  private readonly limits: JsonLimits;
  private readonly rowDepth: number;
  private readonly path: (string | number)[] = [];
  private at = 0;
  private nodes = 0;
  private rows = 0;

  constructor(text: string, limits: JsonLimits) {
    this.text = text;
    this.limits = limits;
    this.rowDepth = limits.rows === undefined ? 0 : ROW_DEPTH;
  }

  document(): Json {
    if (this.peek() === undefined) this.fail("empty", "the document is empty");
    const value = this.value();
    if (this.peek() !== undefined) this.expected("the end of the document");
    return value;
  }

  private fail(kind: FaultKind, message: string, hint?: string): never {
    throw new Fault(kind, this.at, pointerTo(this.path), message, hint);
  }

  private expected(what: string): never {
    const found = describeCharacter(this.text, this.at);
    return this.fail("syntax", `expected ${what}, found ${found}`, syntaxHint(this.text, this.at));
  }

  private peek(): string | undefined {
    for (;;) {
      const unit = this.text.charCodeAt(this.at);
      if (unit !== 0x20 && unit !== 0x0a && unit !== 0x0d && unit !== 0x09) return this.text[this.at];
      this.at++;
    }
  }

  private take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  private countValue(): void {
    const { nodes, rows = 0 } = this.limits;
    if (this.rowDepth > 0 && this.path.length === this.rowDepth) {
      if (++this.rows > rows) this.fail("rows", `more than ${count(rows, "row")}`, "split the file");
      this.nodes = 0;
    }
    if (++this.nodes > nodes) this.fail("nodes", `more than ${count(nodes, "value")}`);
  }

  private value(): Json {
    const first = this.peek();
    this.countValue();
    if (first === '"') return this.string();
    if (first === "{" || first === "[") {
      const { depth } = this.limits;
      if (this.path.length >= depth + this.rowDepth) this.fail("depth", `nested more than ${depth} levels deep`);
      this.at++;
      return first === "{" ? this.object() : this.array();
    }
    for (const [word, value] of WORDS) {
      if (!this.text.startsWith(word, this.at)) continue;
      this.at += word.length;
      return value;
    }
    return this.number();
  }

  private object(): Json {
    const object: Record<string, Json> = {};
    if (this.take("}")) return object;
    do {
      if (this.peek() !== '"') this.expected("a member name in double quotes");
      const start = this.at;
      const name = this.string();
      this.path.push(name);
      if (Object.hasOwn(object, name)) {
        this.at = start;
        this.fail("duplicate", `the member ${quote(name)} appears twice`, "keep one of them");
      }
      if (!this.take(":")) this.expected("`:`");
      setMember(object, name, this.value());
      this.path.pop();
    } while (this.take(","));
    return this.take("}") ? object : this.expected("`,` or `}`");
  }

  private array(): Json {
    const items: Json[] = [];
    if (this.take("]")) return items;
    do {
      this.path.push(items.length);
      items.push(this.value());
      this.path.pop();
    } while (this.take(","));
    if (this.take("]")) return items;
    // A missing comma is the fault of the item that follows it.
    if (this.peek() !== "}" && this.peek() !== undefined) this.path.push(items.length);
    return this.expected("`,` or `]`");
  }

  private number(): Json {
    NUMBER.lastIndex = this.at;
    const token = NUMBER.exec(this.text)?.[0] ?? this.expected("a value");
    const { tokenBytes } = this.limits;
    if (token.length > tokenBytes) this.fail("number", `a number is longer than ${describeSize(tokenBytes)}`);
    this.at += token.length;
    if (/[.eE]/.test(this.text[this.at] ?? "")) this.expected("the end of the number");
    return numberFromToken(token);
  }

  /** Moves past the string that starts here, and says whether it holds an escape. */
  private passString(): boolean {
    let escaped = false;
    for (this.at++; ; this.at++) {
      const unit = this.text.charCodeAt(this.at);
      if (unit === 0x22) break;
      if (!(unit >= 0x20)) {
        const found = describeCharacter(this.text, this.at);
        this.fail("syntax", `a string runs into ${found}`, "close it, or write a line break as \\n and a tab as \\t");
      }
      if (unit !== 0x5c) continue;
      ESCAPE.lastIndex = this.at;
      if (!ESCAPE.test(this.text)) this.fail("syntax", "this is not a JSON escape", "write a backslash as \\\\");
      this.at = ESCAPE.lastIndex - 1;
      escaped = true;
    }
    this.at++;
    return escaped;
  }

  private string(): string {
    const start = this.at;
    const escaped = this.passString();
    const value: string = escaped
      ? JSON.parse(this.text.slice(start, this.at))
      : this.text.slice(start + 1, this.at - 1);
    if (escaped && /\p{Cs}/u.test(value)) {
      throw new Fault("syntax", start, "", "a string holds half of a surrogate pair", "write the whole character");
    }
    const { tokenBytes } = this.limits;
    if (value.length * 3 > tokenBytes && (value.length > tokenBytes || byteLength(value) > tokenBytes)) {
      this.at = start;
      this.fail("string", `a string is longer than ${describeSize(tokenBytes)}`);
    }
    return value;
  }
}

/** The slow path of `readJson`, and the authority on what is valid. */
export function parseExactly(text: string, limits: JsonLimits): Json | Fault {
  try {
    return new Parser(text, limits).document();
  } catch (thrown) {
    if (thrown instanceof Fault) return thrown;
    throw thrown;
  }
}
