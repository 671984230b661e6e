const REMINDER_MS = 30_000;

/** The executor's `onSetup`: says when a setup command starts, that it is still running, and how long it took. */
export function setupProgress(note: (message: string) => void): (command: string, ended?: Promise<unknown>) => void {
  return (command, ended) => {
    note(`Running setup: ${command}`);
    if (!ended) return;
    const started = performance.now();
    const elapsed = (): string => `${Math.round((performance.now() - started) / 1000)} s`;
    const reminder = setInterval(() => note(`Setup is still running after ${elapsed()}.`), REMINDER_MS).unref();
    void ended
      .then(
        () => note(`Setup took ${elapsed()}.`),
        () => note(`Setup failed after ${elapsed()}.`),
      )
      .finally(() => clearInterval(reminder));
  };
}
