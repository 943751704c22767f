import { buildExecutable } from "./release/executable.ts";

await buildExecutable("dist/jpack");
