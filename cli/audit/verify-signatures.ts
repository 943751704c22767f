import * as v from "valibot";
import { EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { readJson } from "../core/json/read.ts";
import { closed } from "../core/json/shape.ts";
import { asUtf8, type Source } from "../core/json/source.ts";
import { isSequence } from "./chain.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { type PublicKey, publicKeyOf } from "./keys.ts";
import { type Line, linesOf } from "./lines.ts";
import {
  type RecordSignature,
  type Rotation,
  readSidecarLine,
  recordMessage,
  rotationMessage,
  type SidecarLine,
  subjectOf,
} from "./sidecar.ts";
import { bytesExtent, type Extent } from "./trail-file.ts";

const Revocation = closed({
  from: v.custom<number>(isSequence),
  publicKey: v.pipe(
    v.string(),
    v.check((hex) => publicKeyOf(hex) !== undefined),
  ),
});

/** A key that is not trusted from that line of the trail on. */
export type Revocation = v.InferOutput<typeof Revocation>;

/** One a line. The refusal quotes nothing from the file, in which a seed may stand by mistake. */
export function readRevocations(source: Source): Result<Revocation[]> {
  const revocations: Revocation[] = [];
  for (const { number, bytes = Buffer.of() } of linesOf(bytesExtent(asUtf8(source).bytes))) {
    const parsed = readJson({ name: source.name, bytes });
    if (!parsed.ok && parsed.kind === "empty") continue;
    const read = parsed.ok ? v.safeParse(Revocation, parsed.value) : undefined;
    if (!read?.success) {
      const hint = 'write {"from": <line of the trail>, "publicKey": "<64 lower-case hex digits>"}';
      const message = `line ${number} of ${quotePath(source.name)} does not name a sound public key and a line`;
      return refuse("AUDIT-REVOKED-INVALID", EXIT.malformed, message, { hint });
    }
    revocations.push(read.output);
  }
  return ok(revocations);
}

/** What the verifier trusts. None of it comes from the project. */
export interface Trust {
  /** In the order of their use. */
  readonly keys: readonly [PublicKey, ...PublicKey[]];
  readonly revocations: readonly Revocation[];
}

export interface SignatureFinding {
  readonly name:
    | "sidecar-out-of-order"
    | "signature-no-record"
    | "signature-record-mismatch"
    | "signature-invalid"
    | "signature-key-revoked"
    | "rotation-invalid";
  readonly line: number;
  readonly detail: string;
}

type Fault = readonly [name: SignatureFinding["name"], what: string];

/** The sidecar as it was read. Keys are named by their ids. */
export interface SidecarSummary {
  readonly lines: number;
  readonly unreadable: number;
  readonly rotations: number;
  readonly keysSupplied: number;
  readonly revocations: number;
  readonly firstKey: string;
  readonly keyInForce: string;
}

/** Reads the sidecar in step with the trail, so that neither is held in memory. */
export class SignatureCheck {
  private readonly trust: Trust;
  private readonly lines: Iterator<Line>;
  private readonly report: (finding: SignatureFinding) => void;
  private key: PublicKey;
  /** The next line in order, which waits for the trail to reach it. */
  private waiting: SidecarLine | undefined;
  private latest: SidecarLine | undefined;
  private read = 0;
  private unreadable = 0;
  private rotations = 0;

  constructor(sidecar: Extent, trust: Trust, report: (finding: SignatureFinding) => void) {
    this.trust = trust;
    this.lines = linesOf(sidecar);
    this.report = report;
    this.key = trust.keys[0];
  }

  /**
   * Checks what the sidecar says of this line of the trail, and answers whether it is signed. `record` is absent unless
   * the line is chained and undamaged, and `trail` is that of the last such line so far.
   */
  check(number: number, record: Checkpoint | undefined, trail: string | undefined): boolean {
    let isSigned = false;
    for (let line = this.peek(); line && subjectOf(line) === number; line = this.peek()) {
      const fault = line.kind === "key-rotation" ? this.rotate(line, trail) : this.signatureFault(line, record);
      if (fault) this.fail(line, fault);
      else isSigned ||= line.kind === "record-signature";
      this.waiting = undefined;
    }
    return isSigned;
  }

  /** What is left is about lines that the trail does not have. */
  finish(): SidecarSummary {
    for (let line = this.peek(); line; line = this.peek()) {
      this.fail(line, ["signature-no-record", "names a line that the trail does not have"]);
      this.waiting = undefined;
    }
    const { keys, revocations } = this.trust;
    return {
      lines: this.read,
      unreadable: this.unreadable,
      rotations: this.rotations,
      keysSupplied: keys.length,
      revocations: revocations.length,
      firstKey: keys[0].id,
      keyInForce: this.key.id,
    };
  }

  private fail(line: SidecarLine, [name, what]: Fault): void {
    this.report({ name, line: subjectOf(line), detail: `line ${this.read} of the signatures ${what}` });
  }

  private peek(): SidecarLine | undefined {
    while (!this.waiting) {
      const next = this.lines.next();
      if (next.done) return undefined;
      this.read++;
      const line = readSidecarLine(next.value);
      if (!line) this.unreadable++;
      else if (this.latest && !follows(line, this.latest)) this.fail(line, ["sidecar-out-of-order", "is out of order"]);
      else this.waiting = this.latest = line;
    }
    return this.waiting;
  }

  private forged({ keyId, signature }: SidecarLine, message: string): string | undefined {
    if (keyId !== this.key.id) return `is by key ${keyId}, and the key in force is ${this.key.id}`;
    return this.key.verifies(message, signature) ? undefined : "does not verify";
  }

  private revoked(line: number): Fault | undefined {
    const found = this.trust.revocations.find(({ publicKey, from }) => publicKey === this.key.hex && from <= line);
    return found && ["signature-key-revoked", `is by key ${this.key.id}, which is revoked from line ${found.from}`];
  }

  private signatureFault(line: RecordSignature, record: Checkpoint | undefined): Fault | undefined {
    if (record?.trail !== line.trail) return ["signature-no-record", "names no chained record of its trail"];
    if (record.recordDigest !== line.record) return ["signature-record-mismatch", "is of another record"];
    const forged = this.forged(line, recordMessage(line.record, line));
    return forged ? ["signature-invalid", forged] : this.revoked(line.sequence);
  }

  private rotate(line: Rotation, trail: string | undefined): Fault | undefined {
    if (line.trail !== trail) return ["rotation-invalid", "changes the key of another trail"];
    const forged = this.forged(line, rotationMessage(line));
    const fault: Fault | undefined = forged ? ["rotation-invalid", forged] : this.revoked(line.at);
    if (fault) return fault;
    const next = publicKeyOf(line.next);
    if (!next) return ["rotation-invalid", "changes to a key that is not sound"];
    const { keys } = this.trust;
    if (keys.length > 1 && keys[this.rotations + 1]?.hex !== next.hex) {
      return ["rotation-invalid", `changes to key ${next.id}, which is not the next of those given`];
    }
    this.key = next;
    this.rotations++;
    return undefined;
  }
}

/** A line of the trail has at most one signature, and then any number of rotations. */
function follows(line: SidecarLine, latest: SidecarLine): boolean {
  const step = subjectOf(line) - subjectOf(latest);
  return line.kind === "key-rotation" ? step >= 0 : step > 0;
}
