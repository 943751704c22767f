// Archives that depend on their entries alone: no clock, owner, umask or time zone of the machine goes into them.
import { zipSync } from "fflate";

export interface Entry {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly mode: number;
}

const YEAR = 2000;
const BLOCK = 512;
const NAME_BYTES = 100;
const UNIX = 3;
const REGULAR_FILE = 0o100000;

function octal(value: number, width: number): string {
  return `${value.toString(8).padStart(width - 1, "0")}\0`;
}

function ustarHeader({ path, bytes, mode }: Entry): Uint8Array {
  if (Buffer.byteLength(path) > NAME_BYTES) throw new Error(`${path} is too long a name for a tar archive`);
  const header = Buffer.alloc(BLOCK);
  const owner = octal(0, 8);
  header.write(path);
  header.write(octal(mode, 8) + owner + owner + octal(bytes.length, 12) + octal(Date.UTC(YEAR) / 1000, 12), NAME_BYTES);
  // The checksum is taken with its own field full of spaces. After it stands the type: a regular file.
  header.write(`${" ".repeat(8)}0`, 148);
  header.write("ustar\u000000", 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(octal(checksum, 7), 148);
  return header;
}

export function tarGz(entries: readonly Entry[]): Uint8Array {
  const padding = ({ length }: Uint8Array): Uint8Array => new Uint8Array((BLOCK - (length % BLOCK)) % BLOCK);
  const members = entries.flatMap((entry) => [ustarHeader(entry), entry.bytes, padding(entry.bytes)]);
  return Bun.gzipSync(Buffer.concat([...members, new Uint8Array(2 * BLOCK)]), { library: "libdeflate", level: 9 });
}

export function zip(entries: readonly Entry[]): Uint8Array {
  // A zip file holds local time, so the same local time gives the same bytes in every zone.
  const mtime = new Date(YEAR, 0, 1, 12);
  return zipSync(
    Object.fromEntries(
      entries.map(({ path, bytes, mode }) => [path, [bytes, { os: UNIX, attrs: (REGULAR_FILE | mode) << 16 }]]),
    ),
    { level: 9, mtime },
  );
}
