import { join, posix, resolve } from "node:path";
import { git, gitAnswer } from "./git.js";

/** Where a user's project lies. */
export interface Project {
  /** The folder whose files a scenario holds. */
  root: string;
  /** The folder that the user named, from `root`. It is "." but for a package of a workspace. */
  scope: string;
}

const WORKSPACE_MARKS: Record<string, RegExp> = {
  "pnpm-workspace.yaml": /^packages/m,
  "package.json": /"workspaces"/,
  "Cargo.toml": /^\[workspace[\].]/m,
  "pyproject.toml": /^\[tool\.uv\.workspace\]/m,
  "go.work": /^use/m,
};

/** A package of a monorepo cannot be installed alone, so its project is the whole workspace around it. */
export async function findProject(folder: string): Promise<Project> {
  const prefix = (await gitAnswer(folder, ["rev-parse", "--show-prefix"]))?.replace(/\/$/, "");
  if (!prefix) return { root: folder, scope: "." };
  const top = await git(folder, ["rev-parse", "--show-toplevel"]);
  for (let above = prefix; above !== "."; ) {
    above = posix.dirname(above);
    if (await isWorkspace(top, above))
      return { root: join(top, above), scope: posix.relative(`/${above}`, `/${prefix}`) };
  }
  return { root: resolve(folder), scope: "." };
}

export function isInScope(path: string, { scope }: Project): boolean {
  return scope === "." || path.startsWith(`${scope}/`);
}

async function isWorkspace(top: string, folder: string): Promise<boolean> {
  for (const [name, mark] of Object.entries(WORKSPACE_MARKS)) {
    const text = await gitAnswer(top, ["cat-file", "blob", `HEAD:${posix.join(folder, name)}`]);
    if (text && mark.test(text)) return true;
  }
  return false;
}
