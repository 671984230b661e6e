/** Where messages for the user go. */
export interface Logger {
  note(message: string): void;
  warn(message: string): void;
}

/** Holds messages back until `step` has succeeded, and drops them if it fails. */
export function deferredLogger(logger: Logger, step: Promise<unknown>): Logger {
  const afterStep = (say: () => void): void => void step.then(say, () => {});
  return {
    note: (message) => afterStep(() => logger.note(message)),
    warn: (message) => afterStep(() => logger.warn(message)),
  };
}
