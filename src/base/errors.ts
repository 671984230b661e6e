/** A mistake that the user can mend. The command line prints its message, with no stack trace, and exits 2. */
export class UserError extends Error {
  override readonly name = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failed call, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function isDiskFull(error: unknown): boolean {
  return ["ENOSPC", "EDQUOT"].includes(codeOf(error) ?? "");
}

/** A system's message, fit for a run's folder, which holds no path of the host. */
export function withoutPaths(message: string): string {
  return message.replace(
    /'\/[^']*'|(?<![\w:/])\/[^\s:]+/g,
    (path) => `…${path.slice(path.lastIndexOf("/")).replace("'", "")}`,
  );
}
