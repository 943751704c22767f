import { unwrap } from "../../diagnostic/testing/unwrap.ts";
import { sourceFromText } from "../../json/source.ts";
import { formatOf } from "../format.ts";
import { loadTablePack } from "../load.ts";

export function table(...rows) {
  const [header, ...body] = rows.map((row) => `| ${row.join(" | ")} |`);
  return [header, `|${rows[0].map(() => "---|").join("")}`, ...body].join("\n");
}

/** Sections by heading. A table is given as lines without their outer pipes. */
export function page(sections) {
  return Object.entries(sections)
    .map(([heading, lines]) => `## ${heading}\n\n${table(...lines.map((line) => [...line.split("|")]))}\n`)
    .join("\n");
}

export function load(content, name = "p.pack.md") {
  const source = typeof content === "string" ? sourceFromText(name, content) : { name, bytes: content };
  return loadTablePack(source, formatOf(source));
}

/** Each as `line:column message (hint)`. */
export function faultsOf(content, name) {
  return unwrap(load(content, name).validation).diagnostics.map(
    ({ location, message, hint }) => `${location.line}:${location.column} ${message}${hint ? ` (${hint})` : ""}`,
  );
}

/** The outcome or else the reasons, with the outputs and every formula's value. */
export function run(loaded, facts, evidence) {
  const { decision, computation } = unwrap(unwrap(loaded.evaluator).observe(facts, evidence));
  const { outcomeId, reasons } = decision.disposition;
  return { result: outcomeId ?? reasons.join("+"), outputs: decision.outputs, values: computation.values() };
}

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const feel = (tag, text) => `<${tag}><text>${escaped(text)}</text></${tag}>`;

export function literal(text) {
  return feel("literalExpression", text);
}

/** A column is `expression` or `expression:typeRef`. An output is a name, or `{name, values, fallback}`. */
export function decisionTable(policy, columns, outputs, rows) {
  const [hit, aggregation] = policy.split("/");
  const inputs = columns.map((column) => {
    const [text, type] = column.split(":");
    return `<input><inputExpression${type ? ` typeRef="${type}"` : ""}><text>${escaped(text)}</text></inputExpression></input>`;
  });
  const clauses = outputs.map((output) => {
    const { name = output, values, fallback } = output;
    const inner = (values ? feel("outputValues", values) : "") + (fallback ? feel("defaultOutputEntry", fallback) : "");
    return `<output name="${name}">${inner}</output>`;
  });
  const rules = rows.map(
    (cells) =>
      `<rule>${cells.map((cell, at) => feel(at < columns.length ? "inputEntry" : "outputEntry", cell)).join("")}</rule>`,
  );
  const opening = `<decisionTable hitPolicy="${hit}"${aggregation ? ` aggregation="${aggregation}"` : ""}>`;
  return [opening, ...inputs, ...clauses, ...rules, "</decisionTable>"].join("\n");
}

export function decision(name, logic, ...requires) {
  const id = (text) => text.replaceAll(" ", "_").toLowerCase();
  const requirements = requires.map(
    (other) => `<informationRequirement><requiredDecision href="#${id(other)}"/></informationRequirement>`,
  );
  return `<decision id="${id(name)}" name="${name}">${requirements.join("")}\n${logic}\n</decision>`;
}

export function model(...elements) {
  const opening = '<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" name="test">';
  return ['<?xml version="1.0"?>', opening, ...elements, "</definitions>"].join("\n");
}
