/** A set of byte spans of one text, which makes no string of any. */
export class SpanSet {
  private readonly bytes: Uint8Array;
  /** Open addressing: the start and end of a span in each place, or zeros. */
  private table = new Int32Array(2 * 8192);
  private size = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  /** False if the set already holds these bytes. The span must not be empty. */
  add(start: number, end: number): boolean {
    if (++this.size > this.table.length / 4) this.grow();
    const { bytes, table } = this;
    let hash = 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x5bd1e995);
    const mask = table.length - 2;
    let place = (hash ^ (hash >>> 15)) & mask;
    for (; table[place + 1] !== 0; place = (place + 2) & mask) {
      const other = table[place] as number;
      let same = (table[place + 1] as number) - other === end - start;
      for (let offset = end - start - 1; same && offset >= 0; offset--)
        same = bytes[other + offset] === bytes[start + offset];
      if (same) return false;
    }
    table[place] = start;
    table[place + 1] = end;
    return true;
  }

  private grow(): void {
    const old = this.table;
    this.table = new Int32Array(4 * old.length);
    this.size = 1;
    for (let place = 0; place < old.length; place += 2) {
      if (old[place + 1] !== 0) this.add(old[place] as number, old[place + 1] as number);
    }
  }
}
