import { digestOf } from "../../host/digest.ts";
import { LOCK_VERSION, lockPlaceOf, writeLock } from "../../workspace/lock.ts";
import { openProject } from "../../workspace/open.ts";
import { configField } from "../common-fields.ts";
import { KIND } from "../envelope.ts";
import { answer, defineOperation } from "../operation.ts";

export const operation = defineOperation({
  summary: "Pin the configuration, packs and graphs as reviewed, so that no changed one can decide.",
  example: "jpack packs lock",
  writes: ["lock"],
  input: { config: configField },
  run({ config }, context) {
    const project = openProject(context, config);
    if (!project.ok) return project;
    const place = lockPlaceOf(project.value);
    if (!place.ok) return place;
    const entries = writeLock(context.permit, project.value, place.value);
    if (!entries.ok) return entries;
    const total = entries.value.length;
    return answer({
      status: "valid",
      kind: KIND,
      configPath: project.value.configPath,
      lockPath: place.value.path,
      lockVersion: LOCK_VERSION,
      configDigest: digestOf(place.value.config.bytes),
      summary: { total, passed: total, failed: 0 },
      entries: entries.value,
      writtenTo: place.value.path,
    });
  },
});
