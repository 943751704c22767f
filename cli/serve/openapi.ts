import { isObject, type Json } from "../core/json/value.ts";
import { TARGET_KINDS, TRIGGERS } from "../core/pack/pack.ts";
import { jsonSchemaFor } from "../library/typegen/json-schema.ts";
import { nameTypes } from "../library/typegen/names.ts";
import { TOOL } from "../workspace/members.ts";
import type { Policy, Service } from "../workspace/service.ts";

type Schemas = Record<string, object>;

const TEXT = { type: "string" };
const FLAG = { type: "boolean" };
const OPEN = { type: "object", additionalProperties: true };

const ref = (name: string): object => ({ $ref: `#/components/schemas/${name}` });
const listOf = (items: object): object => ({ type: "array", items });
const oneOfTexts = (values: readonly string[]): object => ({ type: "string", enum: values });
const content = (type: string, schema: object): object => ({ content: { [type]: { schema } } });

function record(properties: object, required: readonly string[] = []): object {
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}

function closed(properties: object, required?: readonly string[]): object {
  return { ...record(properties, required), additionalProperties: false };
}

/** No pack's own types can have these names, which lack their endings. */
const COMMON: Schemas = {
  Reason: oneOfTexts([...TRIGGERS, "exception-escalation"]),
  Target: record({ kind: oneOfTexts(TARGET_KINDS), name: TEXT }, ["kind", "name"]),
  Handoff: record(
    { state: oneOfTexts(["none", "requested"]), triggeredBy: listOf(ref("Reason")), routes: listOf(ref("Target")) },
    ["state"],
  ),
  NodeHandoff: record(
    { node: TEXT, triggeredBy: listOf(ref("Reason")), target: ref("Target"), routes: listOf(ref("Target")) },
    ["node", "triggeredBy"],
  ),
  Identity: record({ id: TEXT, version: TEXT, digest: TEXT }, ["id", "version", "digest"]),
  RecordPlace: record({ trail: TEXT, sequence: { type: "integer" } }),
  TypeWarning: record({ node: TEXT, path: TEXT, message: TEXT, hint: TEXT }, ["path", "message"]),
  Diagnostic: record({ code: TEXT, message: TEXT }, ["code", "message"]),
  Listed: record({ id: TEXT, version: TEXT, digest: TEXT, question: TEXT, outcomes: listOf(TEXT) }, ["id", "digest"]),
  Problem: record({ type: TEXT, title: TEXT, status: { type: "integer" }, code: TEXT, detail: TEXT, hint: TEXT }, [
    "status",
    "code",
    "detail",
  ]),
};

const PROBLEM = { description: "No decision", ...content("application/problem+json", ref("Problem")) };
const REFUSALS = { "4XX": PROBLEM, "5XX": PROBLEM };

const OPTIONS = {
  ref: { ...TEXT, description: "Your own name for the case, kept in its record" },
  rehearsal: { ...FLAG, description: "Decide without recording" },
  explain: { ...FLAG, description: "Also say why" },
};

function page(operationId: string, summary: string, type: string, schema: object): object {
  return { operationId, summary, responses: { 200: { description: summary, ...content(type, schema) }, ...REFUSALS } };
}

function decidingPaths({ kind, id, result }: Policy, name: string): object {
  const batch = { ...TEXT, description: "JSON Lines: one request, or one answer, a line" };
  const post = (operationId: string, summary: string, type: string, body: object, answer: object): object => ({
    post: { ...page(operationId, summary, type, answer), requestBody: { required: true, ...content(type, body) } },
  });
  const { question } = result.decision;
  return {
    [`/v1/${kind}s/${id}/decide`]: post(
      `decide${name}`,
      question,
      "application/json",
      ref(`${name}Request`),
      ref(`${name}Answer`),
    ),
    [`/v1/${kind}s/${id}/batch`]: post(`batch${name}`, "Many cases", "application/x-ndjson", batch, batch),
  };
}

/** `types` is what the names of its types start with. */
function answerSchema({ kind }: Policy, types: string, schemas: Schemas): object {
  const disposition = {
    kind: oneOfTexts(["outcome", "not-applicable", "unresolved"]),
    outcomeId: ref(`${types}Outcome`),
    reasons: listOf(ref("Reason")),
    handoff: ref("Handoff"),
  };
  const members = {
    disposition: record(disposition, ["kind", "reasons", "handoff"]),
    handoffTarget: ref("Target"),
    outputs: Object.hasOwn(schemas, `${types}Outputs`) ? ref(`${types}Outputs`) : undefined,
    warnings: listOf(ref("TypeWarning")),
    values: OPEN,
    explanation: OPEN,
    rehearsal: FLAG,
    [kind]: ref("Identity"),
    handoffs: kind === "graph" ? listOf(ref("NodeHandoff")) : undefined,
    record: ref("RecordPlace"),
    diagnostics: listOf(ref("Diagnostic")),
  };
  return record(members, ["disposition", kind]);
}

/** Generators for typed languages make an enumeration only where its type is stated. */
function asComponent(key: string, value: Json): Json {
  if (key === "$ref" && typeof value === "string") return value.replace("#/$defs/", "#/components/schemas/");
  const isWords = isObject(value) && Array.isArray(value.enum) && value.enum.every((item) => typeof item === "string");
  return isWords ? { type: "string", ...value } : value;
}

export function openApiFor({ packs, graphs }: Service, needsToken: boolean): object {
  const policies = [...packs.values(), ...graphs.values()];
  const named = nameTypes(policies.map(({ id, result, graph }) => ({ id, pack: result, graph })));
  const schemas: Schemas = JSON.parse(JSON.stringify(jsonSchemaFor(named, "project").$defs), asComponent);
  const paths = {};
  for (const [index, policy] of policies.entries()) {
    const name = named[index]?.prefix ?? "";
    const given = { facts: ref(`${name}Facts`), evidence: ref(`${name}Evidence`) };
    delete schemas[`${name}Types`];
    schemas[`${name}Request`] = policy.graph
      ? closed({ ...given, inputs: ref(`${name}Inputs`), ...OPTIONS })
      : closed({ ...given, ...OPTIONS }, ["facts"]);
    schemas[`${name}Answer`] = answerSchema(policy, name, schemas);
    Object.assign(paths, decidingPaths(policy, name));
  }
  const listed = (kind: string): object => record({ [kind]: listOf(ref("Listed")) }, [kind]);
  return {
    openapi: "3.1.0",
    info: { title: "Decisions", version: TOOL.version },
    servers: [{ url: "/" }],
    security: needsToken ? [{ token: [] }] : [],
    paths: {
      ...paths,
      "/v1/packs": { get: page("listPacks", "The packs that are served", "application/json", listed("packs")) },
      "/v1/graphs": { get: page("listGraphs", "The graphs that are served", "application/json", listed("graphs")) },
      "/healthz": { get: { ...page("health", "The digests in force", "application/json", OPEN), security: [] } },
      "/metrics": { get: page("metrics", "Prometheus metrics", "text/plain", TEXT) },
    },
    components: { schemas: { ...COMMON, ...schemas }, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}
