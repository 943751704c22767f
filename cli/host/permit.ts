export type Write = "audit" | "lock" | "new-file" | "govern-state";

/**
 * The right to write. Every function that writes takes one, and only a door makes one, for the writes that an
 * operation declares. `Permit<never>`, which a rehearsal holds, is accepted by none of them.
 */
export interface Permit<in W extends Write> {
  /** Throws, as for any bug, if the door did not grant the write. */
  readonly demand: (write: W) => void;
}

export function permitFor<W extends Write>(granted: readonly W[]): Permit<W> {
  return {
    demand(write) {
      if (!granted.includes(write)) throw new Error(`an operation tried a write that it was not granted: ${write}`);
    },
  };
}
