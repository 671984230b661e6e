import { stripVTControlCharacters } from "node:util";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { buildReport } from "../../src/analysis/report.js";
import { csv } from "../../src/render/csv.js";
import { percent } from "../../src/render/figures.js";
import { junit } from "../../src/render/junit.js";
import { leaderboard } from "../../src/render/leaderboard.js";
import { markdown } from "../../src/render/markdown.js";
import { reportOutline } from "../../src/render/report-outline.js";
import { renderTable } from "../../src/render/terminal/table.js";
import { textReport } from "../../src/render/terminal/text.js";
import { trialList } from "../../src/render/terminal/trial-list.js";
import { syntheticRun } from "../analysis/synthetic.js";

const AWKWARD = '=1+1 | <b>"x"</b> & `y` \u001b[31m\u0000\ud800\uffff ]]>\nnext';
const awkward = buildReport(
  syntheticRun({
    scenarios: 3,
    models: [AWKWARD],
    result: ({ scenario }) => ({
      verdict: ["pass", "format", "error"][scenario],
      text: AWKWARD,
      lists: { constructor: [AWKWARD] },
      scores: { toString: -1 },
    }),
  }),
);

const wide = buildReport(
  syntheticRun({
    scenarios: 7,
    samples: 2,
    models: [
      "openrouter/a-provider-with-a-long-name/a-model-with-a-longer-name-still-32b-instruct-q4_K_M",
      "openai/通义千问",
    ],
    arms: ["aider:diff", "aider:diff-fenced", "aider:udiff", "aider:whole", "aider:architect", "raw"],
    prompts: ["short-prose", "spec"],
    result: ({ scenario, sample, arm }) => ({
      verdict: ["pass", "format", "logic", "both", "truncated", "no-edit", "undetermined", "error"][
        (scenario + sample + arm.length) % 8
      ],
      scores: { "planted bugs caught by its own tests": scenario / 7 },
    }),
  }),
);

test("all but the commands of the text report fit 80 columns, with long names, many arms and every verdict", () => {
  const lines = textReport(wide).split("\n");
  expect(lines.filter((line) => stringWidth(line) > 80 && !line.startsWith("  patchbench "))).toEqual([]);
  expect(lines.filter((line) => line.includes("4 final files")).length).toBeGreaterThan(4);
});

test("colour adds nothing but colour", () => {
  const coloured = textReport(wide, { color: true });
  expect(coloured).toContain("\u001b[32m");
  expect(stripVTControlCharacters(coloured)).toBe(textReport(wide));
});

test("a table aligns wide characters, wraps long cells, and repeats its first column when it must split", () => {
  expect(
    renderTable({
      header: ["name", "n"],
      rows: [
        ["模型", "1"],
        ["ab", "22"],
      ],
      align: "lr",
    }),
  ).toBe("name   n\n模型   1\nab    22");
  expect(renderTable({ header: ["", "why"], rows: [["a", "one two three four five six seven"]] }, { width: 26 })).toBe(
    "   why\na  one two three four five\n   six seven",
  );
  expect(renderTable({ header: ["id", "first", "second"], rows: [["a", "1", "2"]] }, { width: 12 })).toBe(
    "id  first\na   1\n\nid  second\na   2",
  );
});

test.each(["", "  "])("a name that is too long for the first column is not broken, indented by %j", (indent) => {
  const id = `${indent}edits/docsmith-nested-fences/scripted/sloppy/aider:diff/spec/1`;
  const table = renderTable(
    { header: ["trial", "recorded", "repaired"], rows: [[id, "format", "pass"]] },
    { width: 80 },
  );
  expect(table.split("\n").slice(1)).toEqual([id, `${" ".repeat(62)}format    pass`]);
});

test("in a narrow terminal a trial's id keeps a line to itself", () => {
  const { trials } = buildReport(syntheticRun({ result: () => "format" }));
  expect(trialList(trials, { width: 50 }).split("\n").slice(1)).toEqual([
    trials[0].id,
    "  format   format     3/4       1  model  unicode",
  ]);
  expect(trialList(trials, { width: 90 }).split("\n")).toHaveLength(2);
});

test("a rate is never rounded to all or nothing", () => {
  expect([0, 0.001, 0.999, 1].map(percent)).toEqual(["0%", "<1%", ">99%", "100%"]);
});

test("no control character reaches the terminal", () => {
  expect(textReport(awkward)).toContain("␛[31m");
  expect(textReport(awkward)).not.toMatch(/(?!\n)\p{Cc}/u);
});

test("in Markdown, text opens no tag and adds no cell or row", () => {
  const text = markdown(reportOutline(awkward));
  expect(text.replace(/^```sh\n.*?\n```$/gms, "")).not.toContain("<b>");
  const tables = text.split("\n\n").filter((part) => part.startsWith("|"));
  expect(tables.length).toBeGreaterThan(5);
  for (const table of tables)
    expect(
      new Set(
        table
          .trim()
          .split("\n")
          .map((row) => row.split(/(?<!\\)\|/).length),
      ).size,
    ).toBe(1);
  expect(markdown([{ kind: "code", text: "```\nx" }])).toBe("````\n```\nx\n````\n");
});

test("in CSV, text starts no formula, and numbers stay numbers", () => {
  const records = csv(awkward.trials).split("\r\n");
  expect(records).toHaveLength(5);
  expect(records[1]).toContain(`,"'=1+1 | <b>""x""</b>`);
  expect(records[1]).toMatch(/,-1,passed,,$/);
  for (const start of ["+", "-", "@", "\t", " ="])
    expect(csv([{ ...awkward.trials[0], id: `${start}x` }])).toMatch(/\r\n"?'/);
});

test("JUnit XML is well formed, with a case for each trial", () => {
  const xml = junit(awkward);
  expect(XMLValidator.validate(xml)).toBe(true);
  expect(xml).not.toMatch(/(?!\n)[\p{Cc}\p{Cs}\uffff]|\]\]>/u);
  const { testsuites } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "" }).parse(xml);
  expect(testsuites).toMatchObject({ tests: "3", failures: "1", errors: "1" });
  expect(testsuites.testsuite.testcase).toMatchObject([
    {},
    { failure: { type: "format", message: expect.stringContaining('<b>"x"</b> &') } },
    { error: { type: "error" } },
  ]);
});

test("the leaderboard has a rate for each try, and no raw arm", () => {
  const results = ["pass", { verdict: "pass", round: { try: 2 } }, "format", "logic", "error"];
  const run = syntheticRun({
    scenarios: 5,
    arms: ["aider:diff", "raw"],
    manifest: { tries: 2 },
    result: ({ scenario }) => results[scenario],
  });
  expect(parse(leaderboard(buildReport(run)))).toMatchObject([
    {
      model: "openai/m",
      edit_format: "diff",
      test_cases: 5,
      total_tests: 5,
      pass_rate_1: 20,
      pass_rate_1_up_to: 40,
      pass_rate_2: 40,
      pass_rate_2_up_to: 60,
      percent_cases_well_formed: 60,
      percent_cases_well_formed_up_to: 80,
      num_error_cases: 1,
      total_cost: 0.04,
    },
  ]);
  expect(() => leaderboard(buildReport(run, { arm: ["raw"] }))).toThrow(/needs results from an Aider arm/);
  expect(parse(leaderboard(awkward))).toHaveLength(1);
});

test("a scripted model is marked in every format, whatever it is called", () => {
  const run = syntheticRun({ models: ["stand-in"], result: () => "pass" });
  run.manifest.models[0].id = "scripted/careful";
  const report = buildReport(run);
  for (const text of [textReport(report), markdown(reportOutline(report)), junit(report), leaderboard(report)])
    expect(text).toContain("stand-in (scripted)");
  expect(csv(report.trials)).toMatch(/model,scripted,.*stand-in,true,/s);
  expect(report.groups[0].scripted).toBe(true);
});
