import { count, quote } from "../../diagnostic/text.ts";
import { HIT_POLICIES } from "../../formula/table.ts";
import type { DraftColumn, DraftOutput, DraftRow, DraftTable } from "../draft.ts";
import { type SourceFaults, standingFor, type Written } from "../written.ts";
import { attributeOf, childOf, childrenOf, contentOf, type XmlElement } from "./xml.ts";

/** A piece of FEEL, with what the model says about it. */
export interface Feel extends Written {
  readonly typeRef?: string | undefined;
  /** Why it cannot be read, whatever its text. */
  readonly lack?: string | undefined;
}

export interface ModelColumn extends DraftColumn {
  readonly expression: Feel;
  readonly allowed?: Written | undefined;
  /** Camunda's name for the value under test. */
  readonly variable: string;
}

export interface ModelOutput extends DraftOutput {
  readonly typeRef: string | undefined;
  readonly allowed: Written | undefined;
}

export interface ModelTable extends DraftTable {
  readonly columns: readonly ModelColumn[];
  readonly outputs: readonly ModelOutput[];
}

export type Logic =
  | { readonly kind: "formula"; readonly formula: Feel }
  | { readonly kind: "table"; readonly table: ModelTable }
  | { readonly kind: "invocation"; readonly callee: Feel; readonly bindings: ReadonlyMap<string, Feel> };

export interface ModelDecision {
  readonly id: string;
  readonly name: Written;
  readonly typeRef: string | undefined;
  /** The ids of the decisions that it may use. */
  readonly requires: readonly string[];
  readonly logic: Logic;
  readonly question: Written | undefined;
}

export interface KnowledgeModel {
  readonly parameters: readonly { readonly name: string; readonly typeRef: string | undefined }[];
  /** Each type that the model declares for the result. */
  readonly results: readonly string[];
  readonly logic: Logic;
}

export interface ItemType {
  readonly typeRef: string | undefined;
  readonly allowed: Written | undefined;
  readonly isCollection: boolean;
  readonly components: ReadonlyMap<string, ItemType>;
}

export function typeNamed(typeRef: string | undefined, allowed?: Written): ItemType {
  return { typeRef, allowed, isCollection: false, components: new Map() };
}

/** What a DMN file says, from 1.1 to 1.5. None of its FEEL has been read. */
export interface Model {
  readonly start: Written;
  /** The other models that it imports. */
  readonly imports: readonly Written[];
  readonly types: ReadonlyMap<string, ItemType>;
  readonly inputs: ReadonlyMap<string, Feel>;
  readonly decisions: readonly ModelDecision[];
  readonly knowledge: ReadonlyMap<string, KnowledgeModel>;
}

const BOXED_EXPRESSIONS = [
  "literalExpression",
  "decisionTable",
  "invocation",
  "context",
  "list",
  "relation",
  "functionDefinition",
  "conditional",
  "filter",
  "for",
  "some",
  "every",
];
/** A variable, a text or a number, which every expression language reads alike. */
const SAME_IN_ANY_LANGUAGE = /^(?:[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*|"[^"\\$#]*"|-?(?:0|[1-9]\d*)(?:\.\d+)?)$/;

function spaced(written: Written): Written {
  return standingFor(written, written.text.replace(/\s+/g, " "));
}

function filledContent(element: XmlElement | undefined): Written | undefined {
  const content = element && contentOf(element);
  return content?.text ? content : undefined;
}

/** DMN 1.1 gives a type a prefix, as in `feel:string`. */
function withoutPrefix(typeRef: Written | undefined): string | undefined {
  return typeRef?.text.replace(/^.*[:}]/, "");
}

function typeRefOf(element: XmlElement | undefined): string | undefined {
  return withoutPrefix(attributeOf(element, "typeRef"));
}

function nameOf(element: XmlElement): Written | undefined {
  const name = attributeOf(element, "name") ?? attributeOf(childOf(element, "variable"), "name");
  return name ? spaced(name) : attributeOf(element, "id");
}

function logicOf(owner: XmlElement): XmlElement | undefined {
  return owner.children.find((child) => BOXED_EXPRESSIONS.includes(child.name));
}

function readType(element: XmlElement): ItemType {
  const constraint = childOf(element, "allowedValues") ?? childOf(element, "typeConstraint");
  return {
    typeRef: withoutPrefix(filledContent(childOf(element, "typeRef"))),
    allowed: filledContent(childOf(constraint, "text")),
    isCollection: attributeOf(element, "isCollection")?.text === "true",
    components: byName(childrenOf(element, "itemComponent"), readType),
  };
}

function byName<T>(elements: readonly XmlElement[], read: (element: XmlElement, name: Written) => T): Map<string, T> {
  const named = new Map<string, T>();
  for (const element of elements) {
    const name = nameOf(element);
    if (name) named.set(name.text, read(element, name));
  }
  return named;
}

class ModelReader {
  private readonly root: XmlElement;
  private readonly faults: SourceFaults;
  private readonly types: Model["types"];

  constructor(root: XmlElement, faults: SourceFaults) {
    this.root = root;
    this.faults = faults;
    this.types = byName(childrenOf(root, "itemDefinition"), readType);
  }

  read(): Model {
    const { root } = this;
    return {
      start: root.tag,
      imports: childrenOf(root, "import")
        .filter((element) => /dmn/i.test(attributeOf(element, "importType")?.text ?? "dmn"))
        .map((element) => nameOf(element) ?? attributeOf(element, "namespace") ?? element.tag),
      types: this.types,
      inputs: byName(childrenOf(root, "inputData"), (element, name) => ({
        ...name,
        typeRef: typeRefOf(childOf(element, "variable")),
      })),
      decisions: childrenOf(root, "decision").map((element) => this.readDecision(element)),
      knowledge: byName(childrenOf(root, "businessKnowledgeModel"), (element, name) =>
        this.readKnowledge(element, name),
      ),
    };
  }

  /** Modellers put the result's type on the body, on the variable, or in the function type of the variable. */
  private readKnowledge(element: XmlElement, name: Written): KnowledgeModel {
    const definition = childOf(element, "encapsulatedLogic");
    const parameters = childrenOf(definition, "formalParameter").map((parameter) => ({
      name: nameOf(parameter)?.text ?? "",
      typeRef: typeRefOf(parameter),
    }));
    const ofFunctions = [childOf(element, "variable"), definition].map(typeRefOf).map((typeRef) => {
      const defined = childrenOf(this.root, "itemDefinition").find((item) => nameOf(item)?.text === typeRef);
      const signature = childOf(defined, "functionItem");
      if (signature) return withoutPrefix(attributeOf(signature, "outputTypeRef"));
      return typeRef === "function" ? undefined : typeRef;
    });
    const results = [typeRefOf(definition && logicOf(definition)), ...ofFunctions].filter((each) => each !== undefined);
    return {
      parameters,
      results: [...new Set(results)],
      logic: this.readLogic(definition ?? element, name, undefined),
    };
  }

  private readDecision(element: XmlElement): ModelDecision {
    const name = nameOf(element) ?? standingFor(element.tag, "Decision");
    const typeRef = typeRefOf(childOf(element, "variable")) ?? typeRefOf(logicOf(element));
    const required = childrenOf(element, "informationRequirement").flatMap((each) =>
      childrenOf(each, "requiredDecision"),
    );
    const question = filledContent(childOf(element, "question"));
    return {
      id: attributeOf(element, "id")?.text ?? name.text,
      name,
      typeRef,
      requires: required.map((each) => attributeOf(each, "href")?.text.replace(/^.*#/, "") ?? ""),
      logic: this.readLogic(element, name, typeRef),
      question: question && spaced(question),
    };
  }

  private readFeel(element: XmlElement, typeRef: string | undefined = typeRefOf(element)): Feel {
    const text = contentOf(childOf(element, "text") ?? { ...element, texts: [] });
    const language = attributeOf(element, "expressionLanguage") ?? attributeOf(this.root, "expressionLanguage");
    const isTest = element.name === "inputEntry";
    const isFeel = language === undefined || /feel/i.test(language.text) || text.text === "";
    if (isFeel || (!isTest && SAME_IN_ANY_LANGUAGE.test(text.text))) return { ...text, typeRef };
    return { ...text, typeRef, lack: `the expression language ${quote(language.text)} is not supported` };
  }

  private readLogic(owner: XmlElement, name: Written, typeRef: string | undefined): Logic {
    const element = logicOf(owner);
    if (element?.name === "decisionTable") return { kind: "table", table: this.readTable(element, name, typeRef) };
    if (element?.name === "invocation") return this.readInvocation(element, typeRef);
    return { kind: "formula", formula: this.readLiteral(owner, typeRef) };
  }

  private readLiteral(owner: XmlElement, typeRef: string | undefined): Feel {
    const element = logicOf(owner);
    if (element?.name === "literalExpression") return this.readFeel(element, typeRef ?? typeRefOf(element));
    const lack = element ? `a boxed ${quote(element.name)} is not supported` : `this ${owner.name} has no logic`;
    return { ...standingFor((element ?? owner).tag, element ? outline(element) : ""), typeRef, lack };
  }

  private readInvocation(element: XmlElement, typeRef: string | undefined): Logic {
    const bindings = childrenOf(element, "binding").map((binding) => {
      const parameter = childOf(binding, "parameter");
      return [(parameter && nameOf(parameter)?.text) ?? "", this.readLiteral(binding, undefined)] as const;
    });
    return { kind: "invocation", callee: this.readLiteral(element, typeRef), bindings: new Map(bindings) };
  }

  private readColumn(input: XmlElement): ModelColumn {
    const variable = attributeOf(input, "inputVariable");
    const label = attributeOf(input, "label");
    const written = this.readFeel(childOf(input, "inputExpression") ?? input);
    return {
      expression: written.text === "" && variable ? { ...variable, typeRef: written.typeRef } : written,
      label: label && spaced(label),
      allowed: filledContent(childOf(childOf(input, "inputValues"), "text")),
      variable: variable?.text ?? "cellInput",
    };
  }

  private readTable(element: XmlElement, name: Written, typeRef: string | undefined): ModelTable {
    const policy = attributeOf(element, "hitPolicy")?.text ?? "UNIQUE";
    const aggregation = policy === "COLLECT" ? attributeOf(element, "aggregation")?.text : undefined;
    const written = aggregation ? `${policy} ${aggregation}` : policy;
    const hitPolicy = HIT_POLICIES.find((known) => known === written.toLowerCase().replace("_", " "));
    if (!hitPolicy) this.faults.add("DMN", element.tag, `${quote(written)} is not a hit policy`);
    const columns = childrenOf(element, "input").map((input) => this.readColumn(input));
    const clauses = childrenOf(element, "output");
    if (clauses.length === 0) this.faults.add("DMN", element.tag, `the table of ${quote(name.text)} has no output`);
    const types = clauses.map((clause) => typeRefOf(clause) ?? (clauses.length === 1 ? typeRef : undefined));
    const outputs = clauses.map((clause, index): ModelOutput => {
      const entry = childOf(clause, "defaultOutputEntry");
      const fallback = entry && this.readFeel(entry, types[index]);
      const unnamed = standingFor(clause.tag, clauses.length === 1 ? name.text : `output ${index + 1}`);
      const output = spaced(attributeOf(clause, "name") ?? attributeOf(clause, "label") ?? unnamed);
      const component = this.types.get(typeRef ?? "")?.components.get(output.text);
      const ofType = component?.allowed ?? this.types.get(types[index] ?? component?.typeRef ?? "")?.allowed;
      const allowed = filledContent(childOf(childOf(clause, "outputValues"), "text"));
      return {
        name: output,
        typeRef: typeRefOf(clause),
        allowed,
        fallback: fallback?.text ? fallback : undefined,
        order: allowed ?? ofType,
      };
    });
    const rows = childrenOf(element, "rule").map((rule, index): DraftRow => {
      const tests = childrenOf(rule, "inputEntry").map((entry) => this.readFeel(entry));
      const values = childrenOf(rule, "outputEntry").map((entry, output) => this.readFeel(entry, types[output]));
      if (tests.length !== columns.length || values.length !== outputs.length) {
        const entries = count(tests.length, "input entry", "input entries");
        const has = `${entries} and ${count(values.length, "output entry", "output entries")}`;
        const wanted = `${columns.length} and ${outputs.length}`;
        const message = `row ${index + 1} of ${quote(name.text)} has ${has}, not ${wanted}`;
        this.faults.add("DMN", rule.tag, message);
      }
      const why = [
        childOf(rule, "description"),
        ...childrenOf(rule, "annotationEntry").map((entry) => childOf(entry, "text")),
      ]
        .map(filledContent)
        .find(Boolean);
      return { start: rule.tag, id: attributeOf(rule, "id"), why: why && spaced(why), tests, values };
    });
    return { name, hitPolicy: hitPolicy ?? "unique", columns, outputs, rows };
  }
}

/** All that a boxed expression says, so that an edit to one that we cannot read still shows as a change. */
function outline(element: XmlElement): string {
  const said = ["name", "hitPolicy", "aggregation"].flatMap((name) => element.attributes.get(name) ?? []);
  return [...said, contentOf(element).text, ...element.children.map(outline)].filter(Boolean).join(" ");
}

export function readModel(root: XmlElement, faults: SourceFaults): Model | undefined {
  if (root.name !== "definitions" || !childOf(root, "decision")) {
    return faults.add("DMN", root.tag, "this is not a DMN model: it has no `definitions` with a `decision` in it");
  }
  const model = new ModelReader(root, faults).read();
  return faults.isEmpty ? model : undefined;
}
