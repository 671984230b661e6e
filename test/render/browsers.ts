import puppeteer, { type Browser } from "puppeteer-core";
import which from "which";

export const BROWSERS = ["chromium", "firefox"] as const;

/** The machine's own browser, with its background traffic and its name lookups switched off. */
export function launchBrowser(name: (typeof BROWSERS)[number]): Promise<Browser> {
  if (name === "firefox") {
    return puppeteer.launch({
      browser: "firefox",
      executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]),
      extraPrefsFirefox: QUIET_FIREFOX,
    });
  }
  // Chromium's own sandbox refuses to start as root.
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({
    executablePath: findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    args: [...QUIET_CHROMIUM, ...asRoot],
  });
}

const QUIET_CHROMIUM = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-gpu",
  "--disable-quic",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--no-first-run",
  "--no-proxy-server",
];

const QUIET_FIREFOX = {
  "app.normandy.enabled": false,
  "browser.region.update.enabled": false,
  "dom.push.connection.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

function findProgram(variable: string, names: readonly string[]): string {
  const path = process.env[variable] ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!path) throw new Error(`${names[0]} is not on the PATH. Install it, or set ${variable} to its path.`);
  return path;
}
