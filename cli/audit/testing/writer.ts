// A process for tests, on any runtime: writer.ts PATH (hold | COUNT [PADDING [grouped]]). It prints each note once it is stored.
import { writeSync } from "node:fs";
import { append } from "../append.ts";
import { Appender } from "../appender.ts";
import { withProcessLock } from "../process-lock.ts";

const [path, times, padding = "0", grouped] = process.argv.slice(2);
if (times === "hold") {
  withProcessLock(`${path}.lock`, () => {
    writeSync(1, "held\n");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
  });
}
const file = { path, name: path };
const appender = new Appender((use) => use(file), { repairer: {} });
for (let index = 0; index < Number(times); index++) {
  const note = `${process.pid}-${index}`;
  const records = ["first", "second"].map((part) => JSON.stringify({ note, part, pad: "x".repeat(Number(padding)) }));
  const stored = grouped ? await appender.append(records) : append(file, records);
  if (!stored.ok) {
    writeSync(2, stored.refusal.message);
    process.exit(stored.refusal.exit);
  }
  writeSync(1, `${note}\n`);
}
