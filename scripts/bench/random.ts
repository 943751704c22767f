export interface Random {
  below(limit: number): number;
  pick<T>(items: readonly T[]): T;
}

/** Marsaglia's xorshift, so that a seed gives the same workload everywhere. */
export function seeded(seed: number): Random {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  function below(limit: number): number {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  }
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)] as T };
}
