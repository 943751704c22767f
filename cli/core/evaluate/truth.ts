export const TRUTHS = ["true", "false", "unknown"] as const;
export type Truth = (typeof TRUTHS)[number];

export const NEGATION: Readonly<Record<Truth, Truth>> = { true: "false", false: "true", unknown: "unknown" };
