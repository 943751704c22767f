/** Unwinds the reading of a workbook. It never leaves `readWorkbook`. */
export class Unreadable {
  readonly message: string;
  readonly isLimit: boolean;

  constructor(message: string, isLimit = false) {
    this.message = message;
    this.isLimit = isLimit;
  }
}

export function damaged(cause: string): Unreadable {
  return new Unreadable(`the workbook is damaged: ${cause}`);
}
