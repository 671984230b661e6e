/** One test, as a test runner reported it. */
export interface Reported {
  name: string;
  passed: boolean;
  skipped: boolean;
  message?: string;
}
