// generate.ts project FOLDER PACKS | batch FILE LINES | sheets FOLDER | rego FOLDER PROJECT | passing|failing FOLDER json|csv|packs|graph
import { writeRego } from "./rego.ts";
import { writeBatch, writeProject, writeRows, writeSheets } from "./workload.ts";

const [kind, target = "", argument = ""] = process.argv.slice(2);
if (kind === "project") writeProject(target, Number(argument), 2500);
else if (kind === "batch") writeBatch(target, Number(argument));
else if (kind === "sheets") await writeSheets(target);
else if (kind === "passing" || kind === "failing") writeRows(target, argument, kind);
else writeRego(argument, target);
