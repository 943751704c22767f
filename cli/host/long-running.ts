interface Runtime {
  readonly Bun?: { readonly unsafe?: { readonly setJITPolicy?: (scale: number) => void } };
}

/** The executable is built to put off compiling, which suits a short run. A server asks for the usual policy back. */
export function expectLongRun(): void {
  (globalThis as Runtime).Bun?.unsafe?.setJITPolicy?.(1);
}
