import { outcome } from "../../core/evaluate/testing/packs.ts";
import { echo } from "../../core/graph/testing/fixtures.ts";
import { project as graphProject } from "./graphs.ts";

export const PACK = "packs/echo.pack.json";
export const MATRIX = "matrices/echo.matrix.json";

/** The echo pack without its gap. */
export const pack = { ...echo, specVersion: "0.6.0", rules: [echo.rules[0]], fallbackOutcome: "no" };
export const rule = (id, when, given = "no") => ({ id, description: id, when, outcome: given, onUnknown: "ignore" });
export const withRules = (...rules) => ({ ...pack, rules: [...pack.rules, ...rules] });

export const packRow = (id, answer, expected = answer) => ({
  id,
  facts: { in: { answer } },
  expectedDisposition: outcome(expected),
});
export const matrix = (...more) => ({ cases: [packRow("says-yes", "yes"), packRow("says-no", "no"), ...more] });

/** A discovered project of one pack and one graph, which passes `check` with no finding. */
export const project = (files = {}) => graphProject({ [PACK]: pack, [MATRIX]: matrix(), ...files });
