import { join } from "node:path";
import { ROOT } from "./release/folders.ts";
import { buildPackage } from "./release/npm-package.ts";

await buildPackage(join(ROOT, "dist/npm"));
