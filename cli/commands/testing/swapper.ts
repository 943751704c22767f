// A process for tests: swapper.ts PATH OTHER exchanges the two names, over and over, for at most a minute.
import { renameSync, writeSync } from "node:fs";

const [path, other] = process.argv.slice(2);
const aside = `${path}.aside`;
const idle = new Int32Array(new SharedArrayBuffer(4));

/** A writer may have made the folder anew while its name was free. */
function moveOver(from, to) {
  for (let tries = 0; ; tries++) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (tries === 100) throw error;
      renameSync(to, `${to}.${performance.now()}`);
    }
  }
}

writeSync(1, "swapping\n");
for (const end = Date.now() + 60_000; Date.now() < end; Atomics.wait(idle, 0, 0, 0.1)) {
  renameSync(path, aside);
  moveOver(other, path);
  renameSync(aside, other);
}
