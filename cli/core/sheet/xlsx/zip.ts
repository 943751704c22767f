import { Inflate } from "pako";
import { describeSize, quote } from "../../diagnostic/text.ts";
import { displayText } from "../../json/source.ts";
import { MATRIX_BYTES } from "../../matrix/matrix.ts";
import { concatBytes } from "../sheet.ts";
import { damaged, Unreadable } from "./damage.ts";

const END = 0x06054b50;
const END_64 = 0x06064b50;
const ENTRY = 0x02014b50;
/** In a 32-bit field: the real value is in the Zip64 record. */
const IN_ZIP_64 = 0xffffffff;
/** Deflate packs at most about 1,000 to 1, so a step of this size unpacks to a few MiB at most. */
const STEP = 2 ** 13;
const PIECE_BYTES = 2 ** 16;

/** A file in the archive, whose size and checksum are as declared. */
export interface Part {
  readonly name: string;
  readonly size: number;
  /** Its last bytes: 64 KiB or more, if it has so many. */
  readonly tail: Uint8Array;
  /** Unpacks it again, so that a large one is never held whole. */
  pieces(): Iterable<Uint8Array>;
}

interface Entry {
  readonly deflated: boolean;
  readonly crc: number;
  readonly size: number;
  readonly packedSize: number;
  readonly offset: number;
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** `crc` is that of the bytes before these. */
function crc32(bytes: Uint8Array, crc: number): number {
  let state = ~crc;
  for (let at = 0; at < bytes.length; at++) {
    state = (state >>> 8) ^ (CRC_TABLE[(state ^ (bytes[at] ?? 0)) & 0xff] ?? 0);
  }
  return ~state >>> 0;
}

/** It ends early if the data is damaged. */
function* inflate(packed: Uint8Array): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const stream = new Inflate({ raw: true, chunkSize: PIECE_BYTES });
  stream.onData = (piece) => void ready.push(piece);
  for (let at = 0; at < packed.length; at += STEP) {
    const isSound = stream.push(packed.subarray(at, at + STEP), at + STEP >= packed.length);
    yield* ready.splice(0);
    if (!isSound) return;
  }
}

function* inPieces(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
}

/** A zip archive whose declared sizes are within the matrix limit, and are held to. Names are in lower case. */
export class Archive {
  private readonly bytes: Uint8Array;
  private readonly entries = new Map<string, Entry>();

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    let end = bytes.length - 22;
    while (end >= 0 && this.field(end, 4) !== END) end--;
    if (end < 0) throw damaged("it stops early");
    const is64 = this.field(end + 16, 4) === IN_ZIP_64;
    const end64 = is64 ? this.field(end - 12, 8) : 0;
    if (is64 && this.field(end64, 4) !== END_64) throw damaged("its list of parts is missing");
    let total = 0;
    for (let at = is64 ? this.field(end64 + 48, 8) : this.field(end + 16, 4); this.field(at, 4) === ENTRY; ) {
      const extra = at + 46 + this.field(at + 28, 2);
      const comment = extra + this.field(at + 30, 2);
      const name = displayText(bytes.subarray(at + 46, extra));
      const entry = this.entryAt(at, extra, comment);
      this.entries.set(name.replaceAll("\\", "/").toLowerCase(), entry);
      total += entry.size;
      at = comment + this.field(at + 32, 2);
    }
    if (total > MATRIX_BYTES) throw new Unreadable(`the workbook unpacks to over ${describeSize(MATRIX_BYTES)}`, true);
  }

  /** A little-endian number. */
  private field(at: number, width: number): number {
    if (at < 0 || at + width > this.bytes.length) throw damaged("it stops early");
    return this.bytes.subarray(at, at + width).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  private entryAt(at: number, extra: number, extraEnd: number): Entry {
    if (this.field(at + 8, 2) & 1) throw new Unreadable("the workbook has a password");
    let wide = extra;
    while (wide < extraEnd && this.field(wide, 2) !== 1) wide += 4 + this.field(wide + 2, 2);
    wide -= 4;
    const [size = 0, packedSize = 0, offset = 0] = [24, 20, 42].map((position) => {
      const value = this.field(at + position, 4);
      if (value !== IN_ZIP_64) return value;
      wide += 8;
      return wide < extraEnd ? this.field(wide, 8) : value;
    });
    return { deflated: this.field(at + 10, 2) !== 0, crc: this.field(at + 16, 4), size, packedSize, offset };
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  /** Each part is given once, so that naming it many times cannot multiply the work. */
  take(name: string): Part {
    const entry = this.entries.get(name);
    if (entry === undefined) throw damaged(`its part ${quote(name)} is missing`);
    this.entries.delete(name);
    const start = entry.offset + 30 + this.field(entry.offset + 26, 2) + this.field(entry.offset + 28, 2);
    const packed = this.bytes.subarray(start, start + entry.packedSize);
    const pieces = (): Iterable<Uint8Array> => (entry.deflated ? inflate(packed) : inPieces(packed));
    let size = 0;
    let crc = 0;
    let last: Uint8Array[] = [];
    for (const piece of pieces()) {
      size += piece.length;
      if (size > entry.size) break;
      crc = crc32(piece, crc);
      last = [...last.slice(-1), piece];
    }
    if (size === entry.size && crc === entry.crc) return { name, size, tail: concatBytes(last), pieces };
    throw damaged(`its part ${quote(name)} does not have the size and checksum that it declares`);
  }
}
