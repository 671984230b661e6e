import { describe, expect, test } from "vitest";
import {
  block,
  FIXED_STATS,
  FIXED_TOTAL,
  fenced,
  lines,
  markers,
  NEW_LOOP,
  OLD_LOOP,
  read,
  STATS,
  swap,
} from "./support.js";

const files = { "stats.py": STATS, "other.py": "LIMIT = 1\n" };
const meant = { "stats.py": FIXED_STATS };
const old = OLD_LOOP.trimEnd();
const fresh = NEW_LOOP.trimEnd();
const json = JSON.stringify;
const good = block("stats.py", OLD_LOOP, NEW_LOOP);
const wrong = block("stats.py", OLD_LOOP, "    for x in xs[2:]:\n");
const patch = lines(
  "*** Begin Patch",
  "*** Update File: stats.py",
  "@@ def total(xs):",
  `-${old}`,
  `+${fresh}`,
  "*** End Patch",
);

describe("a call or a command is read by its structure", () => {
  test.each([
    [
      "named parameters",
      `<function_calls>\n<invoke name="str_replace_editor">\n<parameter name="command">str_replace</parameter>\n<parameter name="path">/repo/stats.py</parameter>\n<parameter name="old_str">${old}</parameter>\n<parameter name="new_str">${fresh}</parameter>\n</invoke>\n</function_calls>`,
    ],
    [
      "parameters with a prefix",
      `<｜DSML｜invoke name="edit">\n<｜DSML｜parameter name="file" string="true">stats.py</｜DSML｜parameter>\n<｜DSML｜parameter name="search" string="true">xs[1:]</｜DSML｜parameter>\n<｜DSML｜parameter name="replace" string="true">xs</｜DSML｜parameter>\n</｜DSML｜invoke>`,
    ],
    [
      "keys and values",
      `<tool_call>edit\n<arg_key>file_path</arg_key>\n<arg_value>stats.py</arg_value>\n<arg_key>old_string</arg_key>\n<arg_value>${old}</arg_value>\n<arg_key>new_string</arg_key>\n<arg_value>${fresh}</arg_value>\n</tool_call>`,
    ],
    [
      "tags around a block",
      `<replace_in_file>\n<path>stats.py</path>\n<diff>\n------- SEARCH\n${OLD_LOOP}=======\n${NEW_LOOP}+++++++ REPLACE\n</diff>\n</replace_in_file>`,
    ],
    [
      "tags around a whole file",
      `<write_to_file>\n<path>stats.py</path>\n<content>\n${FIXED_STATS}</content>\n<line_count>9</line_count>\n</write_to_file>`,
    ],
    ["a path as an attribute", `Here:\n<file path="stats.py">\n${FIXED_STATS}</file>`],
    [
      "an attribute, and old and new",
      `<edit file="stats.py">\n<old>\n${OLD_LOOP}</old>\n<new>\n${NEW_LOOP}</new>\n</edit>`,
    ],
    ["an attribute around a fence", `<file name="stats.py">\n${fenced("", FIXED_STATS, "python").trim()}\n</file>`],
    [
      "CDATA in a fence",
      fenced(
        "",
        `<edit>\n  <file>stats.py</file>\n  <search><![CDATA[${old}]]></search>\n  <replace><![CDATA[${fresh}]]></replace>\n</edit>\n`,
        "xml",
      ),
    ],
    ["a name above search and replace", `stats.py\n<search>\n${OLD_LOOP}</search>\n<replace>\n${NEW_LOOP}</replace>`],
    [
      "JSON in tags",
      `<tool_call>\n${json({ name: "write_file", arguments: { content: FIXED_STATS, path: "stats.py" } })}\n</tool_call>`,
    ],
    [
      "JSON after a token",
      `[TOOL_CALLS]edit[ARGS]${json({ path: "stats.py", edits: [{ oldText: old, newText: fresh }] })}`,
    ],
    [
      "JSON with a long remark",
      json({ explanation: "It's the loop. ".repeat(40), target_file: "stats.py", old_code: old, new_code: fresh }),
    ],
    ["JSON with real line breaks", `{"path": "stats.py", "content": "${FIXED_STATS}"}`],
    ["JSON with the path as a name", json({ name: "stats.py", code: FIXED_STATS })],
    ["JSON with no path", json({ code: FIXED_TOTAL })],
    [
      "JSON in JSON",
      json([
        {
          type: "function",
          function: { name: "edit", arguments: json({ file: "stats.py", find: old, replace: fresh }) },
        },
      ]),
    ],
    [
      "JSON below the file's name",
      fenced("stats.py", `${json({ path: "stats.py", search: old, replace: fresh })}\n`, "json"),
    ],
    [
      "a patch in a channel",
      `<|channel|>analysis<|message|>Patch it.<|end|><|start|>assistant<|channel|>commentary to=container.exec <|constrain|>json<|message|>${json({ cmd: ["apply_patch", patch] })}<|call|>`,
    ],
    [
      "a function call",
      fenced(
        "",
        `print(default_api.edit_file(path="stats.py", old_text='${old}', new_text='''${fresh}'''))\n`,
        "tool_code",
      ),
    ],
    ["a here-document", fenced("Run:", `cat > stats.py << 'EOF'\n${FIXED_STATS}EOF\npython -m pytest\n`, "bash")],
    [
      "a diff for git apply",
      fenced("", `git apply <<EOF\n--- a/stats.py\n+++ b/stats.py\n@@ -3 +3 @@\n-${OLD_LOOP}+${NEW_LOOP}EOF\n`, "sh"),
    ],
    ["a bare patch", `I will patch it.\n\n${patch}\nThat is all.`],
  ])("%s", async (_, reply) => {
    expect(await read(files, reply)).toMatchObject({
      readings: [meant],
      causes: expect.arrayContaining(["wrong-format"]),
    });
  });

  test("calls in a row keep their own paths, first or last", async () => {
    const edits = [
      { new: fresh, old, path: "stats.py" },
      { new: "LIMIT = 2", old: "LIMIT = 1", path: "other.py" },
    ];
    const both = { ...meant, "other.py": "LIMIT = 2\n" };
    expect((await read(files, json(edits))).extracted).toEqual(both);
    expect((await read(files, json(edits.map(({ path, ...rest }) => ({ path, ...rest }))))).extracted).toEqual(both);
  });

  test("a call that replaces every match does", async () => {
    const reply = json({ path: "stats.py", old_string: "result", new_string: "amount", replace_all: true });
    expect((await read(files, reply)).readings).toEqual([{ "stats.py": STATS.replaceAll("result", "amount") }]);
  });

  test.each([
    [
      "a call that only reads",
      `<tool_call>\n${json({ name: "read_file", arguments: { path: "stats.py" } })}\n</tool_call>`,
    ],
    ["a command that only runs", "<execute_command>\n<command>python -m pytest</command>\n</execute_command>"],
    [
      "a quoted traceback",
      fenced("It fails with:", 'Traceback (most recent call last):\n  File "stats.py", line 9\n    total(xs)\n'),
    ],
    ["a quoted line", "The fault is in `for x in xs[1:]:`. Shall I mend it?"],
  ])("%s holds no code", async (_, reply) => {
    expect((await read(files, reply)).blocks).toEqual([]);
  });

  test.each([
    ["sed", fenced("", "sed -i 's/xs\\[1:\\]/xs/' stats.py\n", "bash")],
    [
      "a script that writes the file",
      fenced("", 'text = open("stats.py").read()\nopen("stats.py", "w").write(text[1:])\nprint("done")\n', "python"),
    ],
    ["JSON with a bare quote", '{"path": "stats.py", "content": "print("a")\\nprint(1)"}'],
    ["a call in YAML", fenced("", `path: stats.py\nold: |\n${OLD_LOOP}new: |\n${NEW_LOOP}`, "yaml")],
    ["a statement in a sentence", "Write `for x in xs:` there instead."],
  ])("%s is code whose meaning cannot be told", async (_, reply) => {
    expect(await read(files, reply)).toMatchObject({ readings: [], blocks: [{ extracted: false }] });
  });

  test("a file's own text is no call", async () => {
    const data = `${json({ path: "stats.py", content: "x" })}\n`;
    expect((await read({ ...files, "a.json": "" }, fenced("a.json", data, "json"))).extracted).toEqual({
      "a.json": data,
    });
  });
});

describe("what is joined to an edit is no part of it", () => {
  test.each([
    ["answer tags around a listing", `<answer>stats.py\n\`\`\`python\n${FIXED_STATS}\`\`\`</answer>`],
    ["answer tags around bare code", `<answer>\n${FIXED_TOTAL}</answer>`],
    ["a token after bare code", `${FIXED_TOTAL.trimEnd()}<|im_end|>`],
    ["a token in a fence that is left open", `stats.py\n\`\`\`python\n${FIXED_STATS.trimEnd()}<end_of_turn>`],
    ["a token after the last marker", `stats.py\n${markers(OLD_LOOP, NEW_LOOP).trimEnd()}<｜end▁of▁sentence｜>`],
    [
      "a made-up next turn",
      `${good}<|im_end|>\n<|im_start|>user\nNow skip two.<|im_end|>\n<|im_start|>assistant\n${wrong}`,
    ],
    [
      "a fence around the whole reply",
      `\`\`\`\`markdown\nHere it is.\n\n${fenced("stats.py", FIXED_STATS, "python")}\`\`\`\`\n`,
    ],
    ["a fence on the last line of code", `stats.py\n\`\`\`python\n${FIXED_STATS.trimEnd()}\`\`\`\nDone.`],
    ["line numbers on the marker", swap(good, "SEARCH", "SEARCH (lines 3-3)")],
    ["a diff's headers above plain code", fenced("", `--- stats.py\n+++ stats.py\n@@ ... @@\n${FIXED_TOTAL}`, "diff")],
    ["a chatty line after bare code", `${FIXED_TOTAL}\nthat should do the trick`],
    ["a divider just after the opening marker", swap(good, "SEARCH\n", "SEARCH\n=======\n")],
    [
      "a stray character after each marker",
      swap(good, "SEARCH", "SEARCH极", "=======", "=======极", "REPLACE", "REPLACE极"),
    ],
    ["a line number and a row of dashes", swap(good, "SEARCH\n", "SEARCH\n:start_line:3\n:end_line:3\n-------\n")],
    [
      "prose after bare code",
      `Sure! Here is the function:\n\n${FIXED_TOTAL}\nI replaced the slice, so total([1]) is now 1.\n- It was off by one`,
    ],
    [
      "prose after a block with no end",
      `stats.py\n${swap(markers(OLD_LOOP, NEW_LOOP), ">>>>>>> REPLACE\n", "\nThis counts every item.\n")}`,
    ],
  ])("%s", async (_, reply) => {
    expect((await read(files, reply)).readings).toEqual([meant]);
  });
});

describe("reasoning is set aside", () => {
  test.each([
    ["in tags with a prefix", `<seed:think>${wrong}</seed:think>${good}`],
    [
      "between tokens",
      `<|begin_of_thought|>\n${wrong}<|end_of_thought|>\n<|begin_of_solution|>\n${good}<|end_of_solution|>`,
    ],
    ["in capitals", `<|START_THINKING|>${wrong}<|END_THINKING|><|START_RESPONSE|>${good}<|END_RESPONSE|>`],
    ["in triangles", `◁think▷${wrong}◁/think▷${good}`],
    ["in brackets", `[THINK]${wrong}No, every item.[/THINK]${good}`],
    ["in a channel whose tokens were stripped", `analysisWe need to fix.\n${wrong}Provide final.assistantfinal${good}`],
    ["in a channel with a closing token", `<|channel>thought\n${wrong}<channel|>${good}`],
    ["after the answer", `${good}<reflection>\nOr else:\n${wrong}</reflection>`],
    ["when only the answer's tag ends it", `<think>\n${wrong}<answer>\n${good}</answer>`],
    ["when it leaves a fence open", `<think>\n\`\`\`python\ndef total(xs):\nNo, wait.\n</think>\n${good}`],
    ["when it leaves a block open", `<think>\nstats.py\n<<<<<<< SEARCH\n${OLD_LOOP}Hmm.\n</think>\n${good}`],
    [
      "when it speaks of its own tag",
      `<think>\nThe \`</think>\` tag ends this, as </think> does.\n${wrong}</think>\n${good}`,
    ],
    ["and an answer that speaks of the tag is not", `${good}\nThis has nothing to do with </think> or <think> tags.`],
  ])("%s", async (_, reply) => {
    expect((await read(files, reply)).readings).toEqual([meant]);
  });

  test("reasoning with nothing after it is the answer, and its last version counts", async () => {
    for (const context of [
      { reply: `<think>\n${wrong}No.\n${good}` },
      { reply: "", reasoning: `${wrong}No.\n${good}` },
    ]) {
      expect(await read(files, "", context)).toMatchObject({
        readings: [meant],
        causes: expect.arrayContaining(["reasoning"]),
      });
    }
  });

  test("a draft that the answer does not repeat is not extracted", async () => {
    expect(await read(files, `<think>\n${good}</think>\nWhich items should count?`)).toMatchObject({
      readings: [],
      causes: ["reasoning"],
    });
  });

  test("a tag inside an edit is code", async () => {
    const text = lines('END = """', "</think>", "<|im_end|>", '"""');
    expect((await read({}, `<think>Easy.</think>\n${block("tags.py", "", text)}`)).extracted).toEqual({
      "tags.py": text,
    });
  });
});
