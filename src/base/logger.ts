/** Where messages for the user go. */
export interface Logger {
  note(message: string): void;
  warn(message: string): void;
}
