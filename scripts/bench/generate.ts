// generate.ts project FOLDER PACKS | batch FILE LINES | rego FOLDER PROJECT
import { writeRego } from "./rego.ts";
import { writeBatch, writeProject } from "./workload.ts";

const [kind, target = "", argument = ""] = process.argv.slice(2);
if (kind === "project") writeProject(target, Number(argument), 2500);
else if (kind === "batch") writeBatch(target, Number(argument));
else writeRego(argument, target);
