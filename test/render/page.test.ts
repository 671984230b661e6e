import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { buildReport } from "../../src/analysis/report.js";
import { htmlReport } from "../../src/render/html/page.js";
import { openRun } from "../../src/store/open.js";
import { syntheticRun } from "../analysis/synthetic.js";
import { folderWith } from "../support/folders.js";
import { launchChromium } from "./chromium.js";

const run = syntheticRun({
  name: "my run",
  scenarios: 4,
  samples: 2,
  arms: ["aider:diff", "raw"],
  prompts: ["short", "long"],
  result: ({ scenario, arm }) => (scenario === 3 ? "logic" : scenario === 1 && arm !== "raw" ? "format" : "pass"),
});
const LOST = "demo/s1/openai/m/aider:diff/short/1";

let browser: Browser;
let page: Page;
let problems: string[];

beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());
afterEach(async () => {
  await page?.close();
  expect(problems ?? []).toEqual([]);
});

async function open(html: string, { hash = "", ...options } = {}) {
  const url = pathToFileURL(join(folderWith({ "my run/report.html": html }), "my run/report.html")).href;
  page = await browser.newPage(options);
  problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(`It asked for ${request.url()}`));
  await page.goto(url + hash);
}

const squares = () => page.locator("#grid button");
const square = (id: string) => page.locator(`#grid button[aria-label^="${id}:"]`);
const dialogText = () => page.locator("dialog").textContent();

test("the four rates are drawn to scale, with their intervals, and said in words", async () => {
  await open(await htmlReport(run));
  const tracks = page.locator("figure").first().getByRole("img");
  expect(await tracks.evaluateAll((all) => all.map((one) => one.ariaLabel))).toEqual([
    "Raw model: 75% [16, 98]",
    "Extracted code: 75% [16, 98]",
    "Applied by Aider: 50% [8, 92]",
    "Final files: 50% [8, 92]",
  ]);
  const shares = await tracks
    .last()
    .evaluate((track) =>
      [".fill", "line"].map((part) => track.querySelector(part).getBoundingClientRect().width / track.clientWidth),
    );
  expect(shares).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.85, 1)]);
});

test("the grid is filtered by verdict, tag and cause, and marks each verdict with a sign", async () => {
  await open(await htmlReport(run));
  expect(new Set(await squares().allTextContents())).toEqual(new Set(["✓", "F", "L"]));
  await page.locator("[name=verdict]").selectOption("logic");
  expect(await squares().count()).toBe(8);
  await page.getByRole("searchbox").fill("even");
  expect(await page.locator("#grid").textContent()).toBe("No trial matches these filters.");
  await page.getByRole("button", { name: "unicode", exact: true }).first().click();
  expect(await squares().allTextContents()).toEqual(["F", "F"]);
  await page.getByRole("button", { name: "Clear" }).click();
  await expect.poll(() => squares().count()).toBe(32);
});

test("one click shows the block beside the file, what was written beside what was meant, and how to replay it", async () => {
  await open(await htmlReport(run));
  await square(LOST).click();
  const pane = (title: string) =>
    page.locator(".pane", { has: page.getByRole("heading", { name: title }) }).innerText();
  expect(await pane("The file's text")).toContain('"R$U+00A0"');
  expect(await page.locator("dialog mark").first().getAttribute("title")).toBe("U+00A0 NO-BREAK SPACE");
  expect(await pane("SEARCH")).toContain('"R$ "');
  expect(await page.locator("dialog .differs").count()).toBe(2);
  expect(await pane("What Aider wrote")).toContain("Nothing.");
  expect(await pane("What was meant: passes 4 of 4 checks")).toContain('+  const prefix = "R$ "; // format');
  expect(await pane("Failed checks")).toContain("uses a plain space");
  expect(await pane("To replay it")).toMatch(new RegExp(`patchbench replay '/.*/my run' ${LOST}`));
  expect(await dialogText()).toMatch(/Use a plain space in s1\..*<<<<<<< SEARCH/s);
});

test("a trial is reached, opened, stepped from and closed by keyboard, and has an address", async () => {
  await open(await htmlReport(run));
  await page.getByRole("button", { name: "Clear" }).focus();
  for (const key of ["Tab", "ArrowDown", "ArrowRight", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  expect(await page.locator("#trial-title").textContent()).toBe(`F format ${LOST}`);
  const { hash } = new URL(page.url());
  for (const key of ["Shift+Tab", "Enter"]) await page.keyboard.press(key);
  expect(await page.locator("#trial-title").textContent()).not.toContain(LOST);
  await page.keyboard.press("Escape");
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toContain(LOST);
  await page.close();
  await open(await htmlReport(run), { hash });
  expect(await page.locator("#trial-title").textContent()).toContain(LOST);
});

test("a scenario's prompts are read side by side", async () => {
  await open(await htmlReport(run));
  await page.locator("#prompt-reader summary").click();
  await page.locator("#prompted").selectOption("demo/s2");
  const columns = page.locator(".prompt");
  expect(await columns.allTextContents()).toEqual([
    expect.stringContaining("short text of s2"),
    expect.stringContaining("long text of s2"),
  ]);
  expect((await columns.first().boundingBox())?.y).toBe((await columns.last().boundingBox())?.y);
});

test("the page follows the system's dark mode, can be switched, and fits a phone", async () => {
  await open(await htmlReport(run), { colorScheme: "dark", viewport: { width: 390, height: 800 } });
  const lightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await lightness()).toBeLessThan(50);
  await page.locator("#theme").click();
  expect(await lightness()).toBeGreaterThan(200);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("text from models and users stays text", async () => {
  const text = `</script><!--<script>"><i id="stray">$& @1`;
  await open(
    await htmlReport(
      syntheticRun({
        name: text,
        models: [text],
        spec: text,
        result: () => ({ verdict: "format", text, lists: { [text]: ["@0", text] } }),
      }),
    ),
  );
  await page.locator("#prompt-reader summary").click();
  await squares().click();
  expect(await dialogText()).toContain(`It was format.${text}`);
  expect(await dialogText()).toContain(`@0\n${text}`);
  expect(await page.title()).toContain(text);
  expect(await page.locator("#stray").count()).toBe(0);
});

test("a large run is paged, says how much it holds in full, and holds failures first", async () => {
  const large = syntheticRun({ scenarios: 120, result: ({ scenario }) => (scenario >= 118 ? "format" : "pass") });
  await open(await htmlReport(large, buildReport(large), { trials: 2, characters: 1e6 }));
  expect(await page.locator("#scenarios").textContent()).toContain("holds 2 of the 120 trials in full");
  expect(await squares().count()).toBe(50);
  await squares().first().click();
  expect(await dialogText()).toContain("patchbench show synthetic demo/s0/");
  await page.keyboard.press("Escape");
  for (const _ of [2, 3]) await page.locator("#later").click();
  await squares().last().click();
  expect(await dialogText()).toContain("<<<<<<< SEARCH");
});

test("a run with missing blobs, and one with no trials, still give a page, which names no folder of the machine", async () => {
  const folder = folderWith();
  syntheticRun({ folder, result: () => "format" });
  rmSync(join(folder, "blobs"), { recursive: true });
  const html = await htmlReport(openRun(folder));
  expect(html).not.toContain(folder);
  await open(html);
  await squares().click();
  expect(await dialogText()).toContain("missing from the run's folder");
  await page.close();
  await open(await htmlReport(syntheticRun({ result: () => undefined })));
  expect(await page.locator("main").textContent()).toContain("There are no trials");
});
