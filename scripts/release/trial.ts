// Uses what is about to be released as a user would, outside the checkout.
import { strict as assert } from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { inScratchFolder } from "./folders.ts";
import type { Platform } from "./platforms.ts";
import { assertHolds, Session, type Subject } from "./session.ts";
import { ELIGIBLE, HOUSEHOLD, takeSteps, testBothWays } from "./steps.ts";

const SCRIPT = `import { openProject } from "jpack/node";
const project = await openProject(".");
if (!project.ok) throw new Error(project.refusal.message);
console.log(JSON.stringify(await project.value.decide("means-test-table", ${JSON.stringify(HOUSEHOLD)})));
`;

/** The executable runs with nothing on its PATH, since it must need nothing else. Returns the rows passed. */
export function tryArchive(archive: string, { suffix }: Platform, project: string | undefined): Promise<number> {
  return inScratchFolder(async (folder) => {
    await execa("tar", ["-xf", archive], { cwd: folder });
    const argv = [join(folder, `jpack${suffix}`)] as const;
    const subject: Subject = { argv, env: { PATH: "" }, isWindows: suffix === ".exe" };
    const failed = await takeSteps(subject);
    assert(failed.length === 0, `the executable failed these steps: ${failed.join(", ")}`);
    return testBothWays(new Session(subject, join(folder, "project"), project));
  });
}

/** The install is offline and has an empty cache, so it fails if the package needs anything but itself. */
export function tryTarball(tarball: string, project: string | undefined): Promise<number> {
  return inScratchFolder(async (folder) => {
    writeFileSync(join(folder, "package.json"), "{}");
    const offline = ["--offline", `--cache=${join(folder, "cache")}`];
    await execa("npm", ["install", ...offline, "--no-audit", "--no-fund", tarball], { cwd: folder });
    const env = { PATH: process.env.PATH ?? "" };
    const subject: Subject = { argv: ["npx", ...offline, "jpack"], env, isWindows: false };

    const example = new Session(subject, join(folder, "example"));
    const table = { path: "packs/means-test-table.pack.md", status: "passed" };
    await example.ask("test-packs --id means-test-table", { packs: [table] });
    example.write("decide.mjs", SCRIPT);
    const { stdout } = await execa("node", ["decide.mjs"], { cwd: example.folder });
    assertHolds(JSON.parse(stdout), { ok: true, value: ELIGIBLE });

    return testBothWays(new Session(subject, join(folder, "project"), project));
  });
}
