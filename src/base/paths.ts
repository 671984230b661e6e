/** Whether a path stays inside its folder and out of `.git`: relative, with forward slashes and no `.` or `..`. */
export function isSafePath(path: string): boolean {
  if (path.includes("\0")) return false;
  return path.split("/").every((part) => part !== "" && part !== "." && part !== ".." && part.toLowerCase() !== ".git");
}
