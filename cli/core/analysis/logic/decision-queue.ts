const NONE = -1;

/** The order in which to guess variables: whichever took part in a contradiction most lately comes first. */
export class DecisionQueue {
  private readonly earlier: number[] = [];
  private readonly later: number[] = [];
  private readonly stamps: number[] = [];
  private latest = NONE;
  /** Every variable later than this one has a value. */
  private cursor = NONE;
  private clock = 0;

  add(variable: number): void {
    this.append(variable);
    this.cursor = variable;
  }

  /** The variables must have values. Their order among themselves is kept. */
  promote(variables: number[]): void {
    const { earlier, later, stamps } = this;
    for (const variable of variables.sort((a, b) => (stamps[a] as number) - (stamps[b] as number))) {
      if (variable === this.latest) continue;
      const before = earlier[variable] as number;
      const after = later[variable] as number;
      if (before !== NONE) later[before] = after;
      earlier[after] = before;
      this.append(variable);
    }
  }

  release(variable: number): void {
    if (this.cursor === NONE || (this.stamps[variable] as number) > (this.stamps[this.cursor] as number)) {
      this.cursor = variable;
    }
  }

  /** `values` is indexed by literal, and holds 0 where there is no value. */
  next(values: readonly number[]): number | undefined {
    while (this.cursor !== NONE && values[2 * this.cursor] !== 0) this.cursor = this.earlier[this.cursor] as number;
    return this.cursor === NONE ? undefined : this.cursor;
  }

  private append(variable: number): void {
    this.earlier[variable] = this.latest;
    this.later[variable] = NONE;
    if (this.latest !== NONE) this.later[this.latest] = variable;
    this.stamps[variable] = this.clock++;
    this.latest = variable;
  }
}
