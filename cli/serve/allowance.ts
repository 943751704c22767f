/** A bound on the bytes that all requests together may make the server hold. */
export class Allowance {
  private left: number;

  constructor(bytes: number) {
    this.left = bytes;
  }

  /** False if there is not that much left, and then nothing is taken. */
  reserve(bytes: number): boolean {
    if (bytes > this.left) return false;
    this.left -= bytes;
    return true;
  }

  release(bytes: number): void {
    this.left += bytes;
  }
}
