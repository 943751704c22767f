const MOST_LISTED = 100;

/** Counts every item and keeps the first few, so that a report does not grow with the trail. */
export class CappedList<T> {
  readonly kept: T[] = [];
  total = 0;

  add(item: T): void {
    if (this.total++ < MOST_LISTED) this.kept.push(item);
  }

  addAll(other: CappedList<T>): void {
    for (const item of other.kept) this.add(item);
    this.total += other.total - other.kept.length;
  }
}
