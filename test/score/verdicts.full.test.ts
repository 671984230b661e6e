import { describe, expect, test } from "vitest";
import { EndpointError } from "../../src/model/types.js";
import { stockModel } from "../../src/plan/plan.js";
import {
  block,
  CART,
  type Change,
  cartProject,
  changed,
  LABEL,
  listing,
  missing,
  QUANTITY,
  RIGHT_BLOCKS,
  SOLVED,
  WRONG_QUANTITY,
} from "../support/cart.js";
import { openTrialRunner } from "../support/trial-runner.js";

const { jobFor, play } = await openTrialRunner();
const project = cartProject();
const diff = await jobFor(project);
const whole = await jobFor(project, "aider:whole");
const raw = await jobFor(project, "raw");

const LOST_RIGHT = block(missing(QUANTITY)) + block(missing(LABEL));
const LOST_WRONG = block(missing(WRONG_QUANTITY)) + block(missing(LABEL));
const INVENTED: Change = [
  "  const grand = basket.reduce(tally, 0);\n  audit(grand);",
  "  const grand = basket.reduce(tally, 1);\n  audit(grand);",
];
const BREAK: Change = [QUANTITY[1], "    sum -= item.price * item.quantity;"];
const DOWN = new EndpointError("The server is down.", false);

describe("one reply of known truth, through real Aider", () => {
  test.each([
    ["right code that matches", RIGHT_BLOCKS, "pass", "exact"],
    [
      "right code with the wrong indentation",
      block([QUANTITY[0].trim(), QUANTITY[1].trim()]) + block(LABEL),
      "pass",
      "lenient",
    ],
    ["wrong code that matches", block(WRONG_QUANTITY) + block(LABEL), "logic", "exact"],
    ["right code that misses by a byte", LOST_RIGHT, "format", "rejected"],
    ["right code of which half misses", block(QUANTITY) + block(missing(LABEL)), "format", "partial"],
    [
      "right code beside the name of another file",
      `This leaves src/tax.js alone.\n\n${RIGHT_BLOCKS}`,
      "format",
      "dropped",
    ],
    ["the right file after an empty SEARCH", block(["", SOLVED.trimEnd()]), "format", "misapplied"],
    ["wrong code that misses", LOST_WRONG, "both", "rejected"],
    ["a change to code that is not there", block(INVENTED), "undetermined", "rejected"],
    ["prose", "I would multiply by the quantity.", "no-edit", "none"],
    [
      "a reply that is cut off",
      { text: RIGHT_BLOCKS.slice(0, 60), finish: "length" as const },
      "truncated",
      "rejected",
    ],
    ["a refusal of the prompt's length", { text: "", finish: "context" as const }, "truncated", "none"],
  ])("%s", async (_, reply, verdict, effect) => {
    const trial = await play(diff, [reply]);
    expect([trial.verdict, trial.firstVerdict, trial.effects[0]]).toEqual([verdict, verdict, effect]);
    expect(trial.firstExtractedPasses).toBe(
      verdict === "undetermined" ? null : verdict === "pass" || verdict === "format",
    );
  });

  test("an endpoint that fails is an error, with no round", async () => {
    const trial = await play(diff, [DOWN]);
    expect(trial).toMatchObject({ verdict: "error", firstVerdict: "error", reason: "The server is down.", rounds: [] });
  });

  test("a misapplied edit is silent, though Aider says that it applied it", async () => {
    const { rounds, recording } = await play(whole, [
      listing("// ... the rest is unchanged ...\nexport const x = 1;\n"),
    ]);
    expect(recording.rounds[0].aider).toMatchObject({ reportedApplied: true, reportedFailure: false });
    expect(rounds[0]).toMatchObject({ effect: "misapplied", silent: true });
  });

  test("a dropped round says why", async () => {
    const mention = await play(diff, [`See src/tax.js\n\n${RIGHT_BLOCKS}`]);
    expect(mention.rounds[0].dropReason).toBe("file-mention");
    expect(mention.recording.rounds[1].editable).toEqual(["src/cart.js", "src/tax.js"]);
    const unstreamed = { ...diff, arm: { ...diff.arm, args: ["--no-stream"] } };
    const crash = await play(unstreamed, [`Here \ud83d it is.\n\n${RIGHT_BLOCKS}`]);
    expect([crash.verdict, crash.effects[0], crash.rounds[0].dropReason]).toEqual(["format", "dropped", "crash"]);
  });

  test("a reply that quotes Aider's messages is not taken for them", async () => {
    const quotes =
      "> The LLM did not conform to the edit format.  \n> Traceback (most recent call last):  \n> litellm.APIError: no  \n\n";
    const { verdict, recording } = await play(diff, [quotes + RIGHT_BLOCKS]);
    expect(verdict).toBe("pass");
    expect(recording.rounds[0].aider).toMatchObject({ reportedFailure: false, crashed: false, reportedApplied: true });
  });

  test("an ambiguous block that passes at its second match is counted apart", async () => {
    const twice = CART.replace(
      "export function subtotal",
      "export function count(items) {\n  let sum = 0;\n  for (const item of items) {\n    sum += item.price;\n  }\n  return sum;\n}\n\n$&",
    );
    const trial = await play(await jobFor(cartProject({ "repo/src/cart.js": twice })), [RIGHT_BLOCKS]);
    expect([trial.verdict, trial.rescue?.by, trial.rounds[0].blocks[0].match]).toEqual([
      "format",
      "alternative",
      "ambiguous",
    ]);
  });

  test("line ends that Aider rewrites are not blamed on the model", async () => {
    const crlf = (text: string) => text.replaceAll("\n", "\r\n");
    const check =
      'import { readFileSync } from "node:fs";\nconst text = readFileSync("src/cart.js", "utf8");\nconsole.log(text.includes("\\r\\n") && text.includes("quantity") ? "ok 1" : "not ok 1");\n';
    const job = await jobFor(
      cartProject({ "repo/src/cart.js": crlf(CART), "reference/src/cart.js": crlf(SOLVED), "tests/check.mjs": check }),
    );
    const trial = await play(job, [RIGHT_BLOCKS]);
    expect([trial.verdict, trial.effects[0], trial.rounds[0].drift]).toEqual(["format", "lenient", ["line-endings"]]);
  });
});

describe("several rounds", () => {
  test("a dropped reply and a second that fixes something else pass together: format", async () => {
    const trial = await play(diff, [`Unlike src/tax.js:\n\n${block(QUANTITY)}`, block(LABEL)]);
    expect([trial.verdict, trial.rescue?.by, trial.effects]).toEqual(["format", "sequence", ["dropped", "exact"]]);
    expect(trial.firstVerdict).toBe("both");
  });

  test("a reply that passes, then a lint follow-up that breaks it: logic", async () => {
    const job = await jobFor(
      cartProject({
        "scenario.yaml": "repo: ./repo\ntask: Make double right.\nedit: m.py\n",
        "repo/m.py": "def double(n):\n    return n\n",
        "reference/m.py": "def double(n):\n    return 2 * n\n",
        "tests/test_m.py":
          "import unittest\nimport m\n\nclass T(unittest.TestCase):\n    def test_double(self):\n        self.assertEqual(m.double(3), 6)\n",
      }),
    );
    const first = block(["    return n", "    return 2 * n\n\n\ndef unused():\n    return nowhere"], "m.py");
    const second = block(["    return 2 * n\n\n\ndef unused():\n    return nowhere", "    return 3 * n"], "m.py");
    const trial = await play(job, [first, second]);
    expect(trial.prompts[1]).toContain("F821");
    expect(trial.prompts[1]).toContain("/aider/bin/python -m flake8");
    expect([trial.verdict, trial.firstVerdict, trial.effects]).toEqual(["logic", "pass", ["exact", "exact"]]);
  });

  test.each([
    ["a lost edit that is sent again and lands", [LOST_RIGHT, RIGHT_BLOCKS], "pass", "format"],
    [
      "a lost wrong edit that is sent again and lands",
      [LOST_WRONG, block(WRONG_QUANTITY) + block(LABEL)],
      "logic",
      "both",
    ],
    [
      "lost right code, then wrong code that lands",
      [LOST_RIGHT, block(WRONG_QUANTITY) + block(LABEL)],
      "format",
      "format",
    ],
    ["the same miss four times", Array(4).fill(LOST_RIGHT), "format", "format"],
    ["two halves, each lost in its own round", [block(missing(QUANTITY)), block(missing(LABEL))], "format", "both"],
    ["a lost wrong edit that is never sent again", [block(missing(WRONG_QUANTITY)), block(LABEL)], "both", "both"],
    ["an unreadable edit that is never sent again", [block(INVENTED), block(LABEL)], "undetermined", "undetermined"],
    [
      "an unreadable edit, then the same change in a block that lands",
      [block(["    total = total + item.cost * 1;\n    tally(item);", WRONG_QUANTITY[1]]), block(WRONG_QUANTITY)],
      "logic",
      "undetermined",
    ],
    ["a request for a file, which is no attempt", ["Please add src/tax.js to the chat.", RIGHT_BLOCKS], "pass", "pass"],
    ["a lost edit, then an endpoint that fails", [LOST_RIGHT, DOWN], "error", "format"],
    [
      "a lost wrong edit, then a reply that is cut off",
      [LOST_WRONG, { text: "src/cart", finish: "length" as const }],
      "truncated",
      "both",
    ],
    [
      "a reply written as if the lost one had landed",
      [
        `Unlike src/tax.js:\n\n${block(["    sum += item.price;", "    sum += weigh(item, 7);\n    record(item);"])}${block(LABEL)}`,
        block(["    sum += weigh(item, 7);\n    record(item);", QUANTITY[1]]),
      ],
      "format",
      "both",
    ],
  ])("%s", async (_, replies, verdict, firstVerdict) => {
    const trial = await play(diff, replies);
    expect([trial.verdict, trial.firstVerdict]).toEqual([verdict, firstVerdict]);
  });

  test("code that was lost, landed on the retry and was broken later is logic", async () => {
    const visible =
      "repo: ./repo\ntask: Fix it.\nedit: src/cart.js\ntest:\n  command: node check.mjs\n  visible: exit 1\n";
    const job = await jobFor(cartProject({ "scenario.yaml": visible }), "aider:diff", { testLoop: true });
    const trial = await play(job, [LOST_RIGHT, RIGHT_BLOCKS, block(BREAK)]);
    expect([trial.verdict, trial.effects.slice(0, 3)]).toEqual(["logic", ["rejected", "exact", "exact"]]);
  });
});

describe("the other arms", () => {
  const hunk = ([search, replace]: Change, above: string) => `@@ ... @@\n ${above}\n-${search}\n+${replace}\n`;

  test.each([
    ["aider:whole", listing(SOLVED)],
    ["aider:diff-fenced", RIGHT_BLOCKS.replaceAll("src/cart.js\n```js\n", "```js\nsrc/cart.js\n")],
    [
      "aider:udiff",
      `\`\`\`diff\n--- src/cart.js\n+++ src/cart.js\n${hunk(QUANTITY, "  for (const item of items) {")}${hunk(LABEL, "  // Shown beside the basket's icon.")}\`\`\`\n`,
    ],
  ])("%s applies a right reply exactly", async (arm, reply) => {
    const trial = await play(await jobFor(project, arm), [reply]);
    expect([trial.verdict, trial.effects, trial.final]).toEqual(["pass", ["exact"], { "src/cart.js": SOLVED }]);
  });

  test("aider:auto records Aider's choice", async () => {
    const unknown = await play(await jobFor(project, "aider:auto"), [listing(SOLVED)]);
    const known = await play(await jobFor(project, "aider:auto", { model: stockModel("openai/gpt-4o") }), [
      RIGHT_BLOCKS,
    ]);
    expect([unknown, known].map(({ verdict, recording }) => [verdict, recording.rounds[0].format])).toEqual([
      ["pass", "whole"],
      ["pass", "diff"],
    ]);
  });

  test.each([
    ["a whole file", listing(SOLVED), "pass"],
    [
      "whole definitions",
      listing(
        SOLVED.slice(SOLVED.indexOf("export function subtotal"), SOLVED.indexOf("export function total")) +
          SOLVED.slice(SOLVED.indexOf("export function label")),
      ),
      "pass",
    ],
    ["wrong code", listing(changed(WRONG_QUANTITY, LABEL)), "logic"],
    ["prose", "Multiply by the quantity.", "no-edit"],
    ["only a new spec", "spec.md\n```\n# Cart\n\nAnything goes.\n```\n", "no-edit"],
    ["half a file", { text: listing(SOLVED).slice(0, 150), finish: "length" as const }, "truncated"],
  ])("raw, given %s", async (_, reply, verdict) => {
    const trial = await play(raw, [reply]);
    expect([trial.verdict, trial.firstVerdict, trial.effects, trial.prompts.length]).toEqual([
      verdict,
      verdict,
      [null],
      1,
    ]);
    for (const shown of [CART, "counts quantities", "Make the cart follow the spec."])
      expect(trial.prompts[0]).toContain(shown);
    expect(trial.prompts[0]).not.toMatch(/SEARCH|check\.mjs/);
  });

  test.each(["aider:diff", "raw"])(
    "%s continues a cut-off reply within one round, three times at most",
    async (arm) => {
      const id = "anthropic/claude-sonnet-4-5";
      const job = await jobFor(project, arm, { model: { ...stockModel(id), resolved: { id, prefill: true } } });
      const text = arm === "raw" ? listing(SOLVED) : RIGHT_BLOCKS;
      const cut = text.indexOf("price");
      const joined = await play(job, [{ text: text.slice(0, cut), finish: "length" }, text.slice(cut)]);
      expect([joined.verdict, joined.recording.rounds.map(({ exchanges }) => exchanges.length)]).toEqual(["pass", [2]]);
      const endless = await play(job, Array(9).fill({ text: "and so on.", finish: "length" }));
      expect([endless.verdict, endless.prompts.length, endless.rounds.length]).toEqual(["truncated", 4, 1]);
    },
  );
});
