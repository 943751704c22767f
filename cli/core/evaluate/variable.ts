/** One thing that a pack can tell about its inputs, as a small whole number. It is set once per decision. */
export interface Variable {
  state: number;
}
