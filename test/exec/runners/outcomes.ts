/** Each test's name, and whether it passed. */
export function outcomes(tests: { name: string; passed: boolean }[]): Record<string, boolean> {
  return Object.fromEntries(tests.map(({ name, passed }) => [name, passed]));
}
