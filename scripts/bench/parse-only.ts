// The floor: reads the files named and parses them, a .jsonl file line by line, and does nothing else.
import { readFileSync } from "node:fs";

for (const file of process.argv.slice(2)) {
  const text = readFileSync(file, "utf8");
  if (!file.endsWith(".jsonl")) JSON.parse(text);
  else for (const line of text.split("\n")) if (line !== "") JSON.parse(line);
}
