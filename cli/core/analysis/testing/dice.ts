export interface Dice {
  below(limit: number): number;
  times<T>(least: number, most: number, make: (index: number) => T): T[];
  pick<T>(items: readonly T[]): T;
  chance(percent: number): boolean;
}

export function dice(seed: number): Dice {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit: number): number => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % limit;
  };
  return {
    below,
    times: (least, most, make) => Array.from({ length: least + below(most - least + 1) }, (_, index) => make(index)),
    pick: <T>(items: readonly T[]) => items[below(items.length)] as T,
    chance: (percent) => below(100) < percent,
  };
}

/** JPACK_SEEDS=5000 makes the property tests look much further. */
export function seeds(usual: number): number[] {
  return [...Array(Number(process.env.JPACK_SEEDS ?? usual)).keys()];
}
