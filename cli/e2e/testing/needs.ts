/**
 * Whether to skip the tests that need a program which `npm test` does not install. `.ci/run` installs them all and sets
 * JPACK_TEST_EVERYTHING, so that a test cannot drop out of CI unnoticed.
 */
export function lacks(description, path) {
  if (path) return false;
  if (process.env.JPACK_TEST_EVERYTHING) throw new Error(`some tests need ${description}`);
  console.warn(`skipping the tests that need ${description}`);
  return true;
}
