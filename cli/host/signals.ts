const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** While `work` runs, a signal does not end the process: it resolves the promise that `work` is given. */
export async function catchingSignals<T>(work: (signalled: Promise<void>) => Promise<T>): Promise<T> {
  let notice = (): void => {};
  const signalled = new Promise<void>((resolve) => {
    notice = () => resolve();
  });
  for (const signal of SIGNALS) process.on(signal, notice);
  try {
    return await work(signalled);
  } finally {
    for (const signal of SIGNALS) process.off(signal, notice);
  }
}
