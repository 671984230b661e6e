/** One test, as a test runner reported it. */
export interface ReportedTest {
  name: string;
  passed: boolean;
  skipped: boolean;
  message?: string;
}

export interface TestReport {
  tests: ReportedTest[];
  /** How many runs of a test runner say that they are complete, as a TAP plan does. */
  completeRuns: number;
}
