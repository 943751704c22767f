export type Truth = "true" | "false" | "unknown";

export const NEGATION: Readonly<Record<Truth, Truth>> = { true: "false", false: "true", unknown: "unknown" };
