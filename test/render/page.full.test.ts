import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "puppeteer-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { buildReport } from "../../src/analysis/report.js";
import { htmlReport } from "../../src/render/html/page.js";
import { CAUSES } from "../../src/schema/vocabulary.js";
import { openRun } from "../../src/store/open.js";
import { type Result, syntheticRun } from "../analysis/synthetic.js";
import { folderWith } from "../support/folders.js";
import { BROWSERS, launchBrowser } from "./browsers.js";

const RESULTS: Result[] = [
  { verdict: "pass" },
  { verdict: "format", blame: "aider", cause: "marker-in-content" },
  { verdict: "logic", scoring: { outOfScope: ["README.md"] } },
  { verdict: "format" },
  { verdict: "pass", first: "format", blame: "aider" },
  { verdict: "both", cause: "elision", scoredRound: { silent: true } },
  { verdict: "pass" },
  { verdict: "undetermined", cause: "not-in-file" },
  { verdict: "logic", first: "pass" },
  { verdict: "format", blame: null },
  { verdict: "error" },
];

// The trials' ids sort in another order than the grid's: by model, by arm, and by scenario from s10 on.
const varied = syntheticRun({
  name: "my run",
  scenarios: 11,
  samples: 2,
  traps: [1],
  models: ["openai/z", "openai/a"],
  arms: ["raw", "aider:whole", "aider:diff", "aider:diff+repair"],
  result({ scenario, sample, arm, model }) {
    if (arm === "raw") return scenario % 4 === 3 ? "logic" : "pass";
    const shift = model === "openai/z" && arm === "aider:diff" ? 0 : arm.length + scenario * scenario;
    return RESULTS[(scenario * sample + shift) % RESULTS.length];
  },
});
const LOST = "demo/s3/openai/z/aider:diff/spec/1";

const twoModels = syntheticRun({
  scenarios: 10,
  samples: 2,
  traps: [1],
  models: ["scripted/sloppy", "scripted/careful"],
  arms: ["aider:diff", "aider:whole", "raw"],
  result: ({ scenario, arm }) => RESULTS[arm === "aider:diff" ? scenario % 6 : (scenario % 2) * 2],
});

const save = (html: string) =>
  pathToFileURL(join(folderWith({ "my run/report.html": html }), "my run/report.html")).href;
const variedUrl = save(await htmlReport(varied));

describe.each(BROWSERS)("in %s", (name) => {
  let browser: Browser;
  let page: Page;
  let problems: string[];

  beforeAll(async () => {
    browser = await launchBrowser(name);
  });
  afterAll(() => browser?.close());
  afterEach(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });

  async function open(url: string, width = 1280, height = 720) {
    page = await browser.newPage();
    problems = [];
    page.on("pageerror", (error) => problems.push(String(error)));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()));
    await page.setViewport({ width, height });
    await page.goto(url);
  }

  const text = (selector: string) => page.$eval(selector, (found) => found.textContent);
  const texts = (selector: string) => page.$$eval(selector, (all) => all.map((found) => found.textContent));
  const gridIds = () => page.$$eval("#grid .mark", (all) => all.map(({ dataset }) => dataset.trial));
  const openId = () =>
    page.$eval("dialog", (dialog) => dialog.open && dialog.querySelector("h2").lastChild.textContent);
  const square = (id: string) => `[data-trial="${id}"]`;
  const filterValue = (field: string) => page.$eval(`[name=${field}]`, ({ value }) => value);
  const click = (label: string) => page.click(`dialog ::-p-text(${label})`);
  const soon = (read: () => Promise<unknown>) => expect.poll(read, { timeout: 20_000 });
  /** Waits until the page has been drawn from the other entry. */
  const travel = (step: number) =>
    page.evaluate(
      (by) =>
        new Promise((arrived) => {
          addEventListener("popstate", () => setTimeout(arrived), { once: true });
          history.go(by);
        }),
      step,
    );

  test.each([
    [1280, 720, 6],
    [390, 844, 2],
  ])("the first screen at %i by %i has each model's decision, and %i rows of numbers", async (width, height, rows) => {
    await open(save(await htmlReport(twoModels)), width, height);
    const onScreen = (selector: string) =>
      page.$$eval(selector, (all) =>
        all
          .map((found) => found.getBoundingClientRect())
          .map((box) => box.right <= innerWidth && box.bottom <= innerHeight),
      );
    expect(await onScreen(".decision p, .decision .command")).toEqual([true, true, true, true]);
    expect(await texts(".decision p")).toEqual(buildReport(twoModels).conclusions.map(({ sentence }) => sentence));
    expect((await onScreen(".results .group")).slice(0, rows)).not.toContain(false);
    const clipped = (selector: string) => page.$eval(selector, (found) => found.scrollWidth > found.clientWidth);
    expect([await clipped("html"), await clipped("#results .scroll")]).toEqual([false, false]);
  });

  test("every count is a link to exactly that many trials, and they are the ones that it names", async () => {
    await open(variedUrl);
    const counts = await page.$$eval("a.count", (links) =>
      links.map((link) => {
        link.click();
        const ids = [...document.querySelectorAll("#grid .mark")].map(({ dataset }) => dataset.trial);
        return { shown: Number(link.textContent), hash: link.hash, ids };
      }),
    );
    const verdictIs =
      (...verdicts) =>
      ({ scoring }) =>
        verdicts.includes(scoring.verdict);
    const twin = ({ recording }) =>
      varied.trials.find((other) => other.recording.job.id === recording.job.id.replace("+repair", ""));
    const passed = verdictIs("pass");
    const failed = (trial) => !verdictIs("pass", "error")(trial);
    const lostFirst = ({ scoring }) => scoring.firstVerdict === "format";
    const meanings = {
      passed,
      lost: verdictIs("format"),
      wrong: verdictIs("logic", "both"),
      "not-in-file": verdictIs("undetermined"),
      error: verdictIs("error"),
      "lost-first": lostFirst,
      "won-back": (trial) => lostFirst(trial) && passed(trial),
      "retry-gained": (trial) => passed(trial) && trial.scoring.rounds.length > 1,
      "retry-lost": (trial) => failed(trial) && trial.scoring.firstVerdict === "pass",
      silent: ({ scoring }) => scoring.rounds.some(({ silent }) => silent),
      "out-of-scope": ({ scoring }) => scoring.outOfScope.length > 0,
      "repair-gained": (trial) => passed(trial) && failed(twin(trial)),
      "repair-harmed": (trial) => failed(trial) && passed(twin(trial)),
    };
    const seen = new Set();
    for (const { shown, hash, ids } of counts) {
      const { model, arm, show, blame, cause } = Object.fromEntries(new URLSearchParams(hash.slice(1)));
      const expected = varied.trials
        .filter(({ recording: { job } }) => job.model.name === model && job.arm.name === arm)
        .filter((trial) => !show || meanings[show](trial))
        .filter(({ scoring }) => !blame || (scoring.rounds[0].blame ?? "unknown") === blame)
        .filter(({ scoring }) => !cause || scoring.rounds[0]?.blocks[0].causes.includes(cause))
        .map(({ recording }) => recording.job.id);
      expect({ hash, shown, ids: ids.toSorted() }).toEqual({ hash, shown: ids.length, ids: expected.toSorted() });
      seen.add(show);
    }
    expect([...seen]).toEqual(expect.arrayContaining(Object.keys(meanings)));
    const unlinked = await page.$$eval(".results [data-label], .causes tbody td", (cells) =>
      cells.flatMap((cell) => {
        const copy = cell.cloneNode(true);
        for (const link of copy.querySelectorAll("a")) link.remove();
        return copy.textContent.match(/[1-9]\d*/g) ?? [];
      }),
    );
    expect(unlinked).toEqual([]);
  });

  test("filters use the table's words, live in the address, and survive Back, Forward and a reload", async () => {
    await open(variedUrl);
    const columns = (await texts(".results thead th")).slice(1);
    expect(await texts("[name=show] option")).toEqual(expect.arrayContaining(columns));
    const all = await gridIds();
    await page.select("[name=show]", "won-back");
    const wonBack = await gridIds();
    await page.type("[name=search]", "even");
    const even = await gridIds();
    expect(even.length).toBeGreaterThan(0);
    expect(even).toEqual(wonBack.filter((id) => /s\d*[02468]\//.test(id)));
    await page.click("[data-section=rates]");
    await page.reload();
    expect([await gridIds(), await filterValue("show"), await filterValue("search")]).toEqual([
      even,
      "won-back",
      "even",
    ]);
    await travel(-1);
    expect([await gridIds(), await filterValue("search")]).toEqual([wonBack, ""]);
    await travel(-1);
    expect([await gridIds(), await filterValue("show")]).toEqual([all, ""]);
    await travel(1);
    expect(await gridIds()).toEqual(wonBack);
    await page.click("#clear");
    expect(await gridIds()).toEqual(all);
  });

  test("Back closes a trial and keeps the filters, Forward opens it, and closing leaves no entry behind", async () => {
    await open(`${variedUrl}#show=lost`);
    await page.click(square(LOST));
    await page.click("#next");
    const second = await openId();
    await travel(-1);
    expect([await openId(), await filterValue("show")]).toEqual([false, "lost"]);
    await travel(1);
    expect(await openId()).toBe(second);
    await page.reload();
    expect(await openId()).toBe(second);
    await page.keyboard.press("Escape");
    await soon(() => page.evaluate(() => location.hash)).toBe("#show=lost");
    await travel(1);
    expect(await openId()).toBe(second);
  });

  test("Back closes a trial that was opened by a link, and a link to an unknown trial says so", async () => {
    await open(`${variedUrl}#trial=${encodeURIComponent(LOST)}`);
    expect(await openId()).toBe(LOST);
    await travel(-1);
    expect([await openId(), await page.evaluate(() => location.href)]).toEqual([false, variedUrl]);
    await page.evaluate(() => location.assign("#trial=demo/none"));
    await soon(() => text("dialog[open]")).toContain("This report has no trial demo/none");
  });

  test("Next follows the grid's order, and says where it is", async () => {
    await open(`${variedUrl}#show=lost-first&blame=aider`);
    const ids = await gridIds();
    expect(ids).not.toEqual(ids.toSorted());
    await page.click(square(ids[0]));
    for (const [place, id] of ids.entries()) {
      expect([await openId(), await text("#position")]).toEqual([id, `${place + 1} of ${ids.length}`]);
      await page.$eval("#next", (next) => next.click());
    }
    expect(await page.$eval("#next", ({ disabled }) => disabled)).toBe(true);
  });

  test.each([1280, 390])(
    "at %i a trial opens with its cause, then the block or checks that decided it",
    async (width) => {
      await open(`${variedUrl}#trial=${LOST}`, width);
      expect(await text(".summary")).toMatch(
        /^The code was right, and was lost in round 1 by the model's fault.*unicode/,
      );
      expect(await text("#deciding .block[open]")).toMatch(
        /Not applied.*"R\$U\+00A0".*Marked: U\+00A0 NO-BREAK SPACE.*"R\$ "/s,
      );
      expect(await page.$eval("#deciding .differs", (line) => line.getBoundingClientRect().bottom < innerHeight)).toBe(
        true,
      );
      expect(await text("#deciding")).toMatch(/What Aider wroteNothing\.What was meant, which passes 4 of 4 checks/);
      expect(await page.$eval("dialog", (dialog) => dialog.scrollWidth > dialog.clientWidth)).toBe(false);
      await page.evaluate(() => location.assign("#trial=demo/s2/openai/z/aider:diff/spec/1"));
      await soon(() => text("#deciding")).toMatch(/^Checks that the final files failuses a plain space/);
    },
  );

  test("one scenario's answers stand side by side across arms", async () => {
    await open(`${variedUrl}#trial=${LOST}`, 1400);
    await page.click("#all-arms");
    expect(await texts(".arm h3 .link")).toEqual(["raw", "aider:whole", "aider:diff", "aider:diff+repair"]);
    const tops = await page.$$eval(".arm", (arms) => arms.map((arm) => arm.getBoundingClientRect().top));
    expect(tops[1]).toBe(tops[0]);
    expect(await text(".arm")).toMatch(/wrong code.*<<<<<<< SEARCH.*\+ {2}const prefix/s);
    await page.click(".arm h3 .link");
    expect(await openId()).toBe("demo/s3/openai/z/raw/spec/1");
  });

  test("buttons copy the link, and a replay command that works from any folder", async () => {
    await open(`${variedUrl}#trial=${LOST}`);
    const copied = async (label: string) => {
      await click(label);
      await page.waitForSelector("dialog ::-p-text(Copied)");
      await page.evaluate(() => {
        const field = document.createElement("textarea");
        document.querySelector("dialog").append(field);
        field.focus();
      });
      await page.keyboard.down("Control");
      await page.keyboard.press("v");
      await page.keyboard.up("Control");
      const pasted = await page.evaluate(() => document.activeElement.value);
      await page.waitForSelector("dialog ::-p-text(Copied)", { hidden: true });
      return pasted;
    };
    expect(await copied("Copy link")).toBe(`${variedUrl}#trial=${encodeURIComponent(LOST)}`);
    expect(await copied("Copy replay")).toMatch(new RegExp(`^patchbench replay '/.*/my run' ${LOST}$`));
    expect(await text(".remedy code")).toMatch(/ '\/.*\/my run' /);
  });

  test("selecting text leaves a trial open, and a click beside it closes it", async () => {
    await open(`${variedUrl}#trial=${LOST}`);
    const { x, y } = await (await page.$(".summary")).boundingBox();
    await page.mouse.move(x + 300, y + 10);
    await page.mouse.down();
    await page.mouse.move(5, y + 10, { steps: 3 });
    await page.mouse.up();
    expect(await openId()).toBe(LOST);
    await page.mouse.click(5, 300);
    expect(await openId()).toBe(false);
  });

  test("the keyboard reaches the meanings and a trial, and comes back to its square", async () => {
    await open(`${variedUrl}#model=openai/z&arm=aider:diff`);
    await page.focus(".legend summary");
    await page.keyboard.press("Enter");
    const shown = (selector: string) => page.$eval(selector, (found) => found.checkVisibility() && found.textContent);
    expect(await shown(".legend dl")).toContain("a reply held code that passes");
    expect(await shown(".causes small")).toBe(CAUSES.unicode);
    await page.focus(square("demo/s2/openai/z/aider:diff/spec/1"));
    for (const key of ["ArrowDown", "ArrowRight", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
    expect(await openId()).toBe(LOST);
    await page.keyboard.press("Escape");
    await soon(() => page.evaluate(() => document.activeElement.dataset.trial)).toBe(LOST);
  });

  test("the four rates are drawn to scale with their intervals, and prompts are read side by side", async () => {
    const result = ({ scenario }) => ["pass", "format", "pass", "logic"][scenario];
    await open(save(await htmlReport(syntheticRun({ scenarios: 4, prompts: ["short", "long"], result }))));
    const shares = await page.$eval('[aria-label="Final files: 50% [8, 92]"]', (track) =>
      [".fill", "line"].map((part) => track.querySelector(part).getBoundingClientRect().width / track.clientWidth),
    );
    expect(shares).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.85, 1)]);
    await page.click("#prompt-reader summary");
    await page.select("#prompted", "demo/s2");
    expect(await texts(".prompt")).toEqual(
      ["short", "long"].map((one) => expect.stringContaining(`${one} text of s2`)),
    );
  });

  test("the theme can be switched", async () => {
    await open(variedUrl);
    const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 50);
    const before = await isDark();
    await page.click("#theme");
    expect(await isDark()).toBe(!before);
  });

  test("text from models and users stays text", async () => {
    const odd = `</script><!--<script>"><i id="stray">$& @1 #&=%`;
    const result = () => ({ verdict: "format", text: odd, lists: { [odd]: ["@0", odd] } });
    await open(save(await htmlReport(syntheticRun({ name: odd, models: [odd], spec: odd, result }))));
    await page.click("#prompt-reader summary");
    await page.click(".results a.count");
    await page.click("#grid .mark");
    expect(await text("dialog")).toContain(`It was format.${odd}`);
    expect(await text("dialog")).toContain(`@0\n${odd}`);
    expect(await page.title()).toContain(odd);
    expect(await page.$("#stray")).toBeNull();
  });

  test("a large run is paged, says how much it holds in full, and holds failures first", async () => {
    const large = syntheticRun({ scenarios: 120, result: ({ scenario }) => (scenario >= 118 ? "format" : "pass") });
    await open(save(await htmlReport(large, {}, { trials: 2, characters: 1e6 })));
    expect(await text("#trials")).toContain("holds 2 of the 120 trials in full");
    expect(await gridIds()).toHaveLength(50);
    await page.click("#later");
    await page.click("#later");
    await page.reload();
    await page.click("#grid tr:last-child .mark");
    expect(await text("dialog")).toContain("<<<<<<< SEARCH");
    await page.click("#previous");
    await page.click("#previous");
    expect(await text("dialog")).toMatch(/patchbench show synthetic demo\/s117\/.*Put the path of the run's folder/);
  });

  test("a run with missing blobs, and one with no trials, still give a page, which names no folder", async () => {
    const folder = folderWith();
    syntheticRun({ folder, result: () => "format" });
    rmSync(join(folder, "blobs"), { recursive: true });
    const html = await htmlReport(openRun(folder));
    expect(html).not.toContain(folder);
    await open(save(html));
    await page.click("#grid .mark");
    expect(await text("dialog")).toContain("missing from the run's folder");
    await page.goto(save(await htmlReport(syntheticRun({ result: () => undefined }))));
    expect(await text("main")).toContain("There are no trials");
  });
});
