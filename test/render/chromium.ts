import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

/** The machine's own Chromium, from CHROMIUM or the PATH, with its background traffic switched off. */
export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!executablePath)
    throw new Error("Chromium is not on the PATH. Install it (apt-get install chromium), or set CHROMIUM.");
  const quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  return chromium.launch({
    executablePath,
    args: [...quiet, "--disable-gpu", "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND"],
  });
}
