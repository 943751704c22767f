import { placesIn } from "../json/lines.ts";
import { asUtf8, decodeUtf8, displayText, type Source } from "../json/source.ts";
import type { SourceFaults, Written } from "./written.ts";

/** A whole text file. */
export function readText(source: Source, faults: SourceFaults): Written | undefined {
  const { bytes } = asUtf8(source);
  const decoded = decodeUtf8(bytes);
  const text = decoded ?? displayText(bytes);
  const place = placesIn(source.name, text);
  const bad = text.indexOf(decoded === undefined ? "\ufffd" : "\0");
  if (bad < 0) return { text, locate: (start = 0, end = start + 1) => place(start, end) };
  const at = { locate: () => place(bad, bad + 1) };
  return faults.add("ENCODING", at, "the file is not UTF-8 text", "save it again as UTF-8");
}
