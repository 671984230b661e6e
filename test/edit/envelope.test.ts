import { describe, expect, test } from "vitest";
import { block, CART, fenced, lines, markers, read, swap } from "./support.js";

const files = { "src/cart.js": CART, "src/tax.js": "export const rate = () => 0.2;\n" };
const OLD = "    sum += item.price;\n";
const NEW = "    sum += item.price * item.quantity;\n";
const meant = { "src/cart.js": swap(CART, OLD, NEW) };
const body = markers(OLD, NEW);
const good = block("src/cart.js", OLD, NEW);

describe("a well-formed block has no cause", () => {
  test.each([
    ["with its name inside the fence", `\`\`\`js\nsrc/cart.js\n${body}\`\`\`\n`],
    ["in four backticks", `src/cart.js\n\`\`\`\`js\n${body}\`\`\`\`\n`],
    ...["source", "code", "pre", "codeblock", "sourcecode"].map((tag) => [
      `in <${tag}>`,
      `src/cart.js\n<${tag}>js\n${body}</${tag}>\n`,
    ]),
    [
      "before a shell command and an example",
      good + fenced("Run:", "npm test\n", "bash") + fenced("So:", "subtotal([]);\n", "js"),
    ],
    ["before the finished file", good + fenced("src/cart.js", meant["src/cart.js"], "js")],
    ["after reasoning that has only its closing tag", `${block("src/cart.js", OLD, "draft\n")}</think>\n${good}`],
    ["after prose about the markers", `I use a <<<<<<< SEARCH marker and then =======.\n\nTitle\n=======\n${good}`],
  ])("%s", async (_, reply) => {
    expect(await read(files, reply)).toMatchObject({ extracted: meant, causes: [] });
  });
});

describe("damaged markers are read through", () => {
  test.each([
    ["in lower case", swap(good, "SEARCH", "search", "REPLACE", "replace")],
    ["with no space", swap(good, "< SEARCH", "<SEARCH", "> REPLACE", ">REPLACE")],
    ["too long", swap(good, "<<<<<<<", "<".repeat(12), "=======", "=".repeat(12))],
    ["in old words", swap(good, "SEARCH", "ORIGINAL", "REPLACE", "UPDATED")],
    ["as in a merge conflict", swap(good, "SEARCH", "HEAD", "REPLACE", "updated")],
    ["with no words", swap(good, " SEARCH", "", " REPLACE", "")],
    ["with dashes for a divider", swap(good, "=======", "-------")],
    ["with a labelled divider", swap(good, "=======", "======= REPLACE")],
    ["with the closing marker for a divider", swap(good, ">>>>>>> REPLACE\n", "", "=======", ">>>>>>> REPLACE")],
    ["with a divider for the closing marker", swap(good, ">>>>>>> REPLACE", "=======")],
    ["with a divider too many", swap(good, ">>>>>>>", "=======\n>>>>>>>")],
    ["with the closing marker turned round", swap(good, ">>>>>>>", "<<<<<<<")],
    ["with no opening marker", swap(good, "<<<<<<< SEARCH\n", "")],
    ["with neither closing marker nor fence", swap(good, ">>>>>>> REPLACE\n```\n", "")],
    ["escaped as HTML", good.replaceAll("<", "&lt;").replaceAll(">", "&gt;")],
    ["in bold", swap(good, "<<<<<<< SEARCH", "**<<<<<<< SEARCH**", ">>>>>>> REPLACE", "**>>>>>>> REPLACE**")],
    ["indented in a list", good.replace(/^(?=.)/gm, "   ")],
    ["joined to the fence", swap(good, "```\n<", "```<", "REPLACE\n", "REPLACE")],
    ["with the name on the marker", `\`\`\`\n${swap(body, "SEARCH", "SEARCH src/cart.js")}\`\`\`\n`],
    [
      "with a fence around each half",
      `src/cart.js\n${markers(`\`\`\`js\n${OLD}\`\`\`\n`, `\`\`\`js\n${NEW}\`\`\`\n`)}`,
    ],
    ["as two labelled fences", `src/cart.js\n${fenced("SEARCH:", OLD, "js")}${fenced("REPLACE:", NEW, "js")}\nDone.\n`],
  ])("%s", async (_, reply) => {
    expect(await read(files, reply)).toMatchObject({ extracted: meant, causes: expect.arrayContaining(["markers"]) });
  });

  test("a block with no end is not cut at a fence in its comment", async () => {
    const text = lines("/*", "```", "f()", "```", "*/", "g();");
    expect((await read({}, swap(block("a.js", "", text), ">>>>>>> REPLACE\n", ""))).extracted).toEqual({
      "a.js": text,
    });
  });

  test("a block with no end does not swallow the next one", async () => {
    const reply =
      swap(good, ">>>>>>> REPLACE\n", "") + block("src/tax.js", files["src/tax.js"], "export const rate = 1;\n");
    expect((await read(files, reply)).extracted).toEqual({ ...meant, "src/tax.js": "export const rate = 1;\n" });
  });

  test.each([
    ["one line stands between the outer markers", swap(good, `${OLD}=======\n${NEW}`, "    audit(basket);\n")],

    ["there are two replacements", swap(good, ">>>>>>>", "=======\n    sum += 1;\n>>>>>>>")],
  ])("nothing is extracted when %s", async (_, reply) => {
    expect(await read(files, reply)).toMatchObject({ extracted: null, blocks: [{ extracted: false }] });
  });
});

describe("a file is found by a name that is", () => {
  test.each([
    "**src/cart.js**",
    "### File: `src/cart.js`",
    "1. src/cart.js (updated):",
    "// src/cart.js",
    "./src/cart.js",
    "src\\cart.js",
    "path/to/cart.js",
    "path/to/file.js",
    "/home/me/shop/src/cart.js",
    "src/Cart.js",
    "src/carts.js",
    "[src/cart.js](src/cart.js)",
    "shop.js",
    "Change the loop in `src/cart.js` like this:",
  ])("%s", async (name) => {
    expect(await read(files, block(name, OLD, NEW))).toMatchObject({ extracted: meant, causes: ["filename"] });
  });
});

test("a nameless block that two files have is not extracted", async () => {
  expect((await read({ "a.js": CART, "b.js": CART }, block("", OLD, NEW))).extracted).toBeNull();
});

test("a new file is not mistaken for an old one of the same name in another folder", async () => {
  const { extracted } = await read(files, block("test/cart.js", "", "check();\n"));
  expect(extracted).toEqual({ "test/cart.js": "check();\n" });
});

test.each([".git/config", "/etc/profile.d/a.sh", "src/../../a.js", "C:\\Users\\a.js", "~/a.js"])(
  "%s is protected",
  async (name) => {
    expect(await read(files, block(name, "", "x\n") + good)).toMatchObject({
      extracted: meant,
      causes: expect.arrayContaining(["protected-path"]),
    });
  },
);

test("only the files that a reply needs are read", async () => {
  const lazy = Object.defineProperty({ ...files }, "other.js", { enumerable: true, get: () => expect.unreachable() });
  expect((await read(lazy, good, { editable: ["src/cart.js"] })).extracted).toEqual(meant);
});

describe("markers and fences inside content", () => {
  test.each([
    ["an underline as long as the divider", lines("Install", "=======", "", "Run it.")],
    ["a whole block", lines("Write:", "```", markers("a\n", "b\n").trimEnd(), "```", "Run it.")],
    ["a merge conflict", lines("<<<<<<< HEAD", "a", "=======", "b", ">>>>>>> topic", "Run it.")],
    ["a fence", lines("```sh", "make", "```", "Run it.")],
  ])("%s is content", async (_, text) => {
    const changed = swap(text, "Run it.", "Run it twice.");
    expect((await read({ "a.md": text }, block("a.md", text, changed))).extracted).toEqual({ "a.md": changed });
    expect((await read({}, block("a.md", "", text))).extracted).toEqual({ "a.md": text });
  });
});

describe("a unified diff", () => {
  const hunk = lines("   for (const item of items) {", `-${OLD.trimEnd()}`, `+${NEW.trimEnd()}`, "   }");
  const head = "--- src/cart.js\n+++ src/cart.js\n";
  test.each([
    ["with wrong line numbers", fenced("", `${head}@@ -90,7 +91,2 @@\n${hunk}`, "diff")],
    [
      "from git",
      fenced(
        "",
        `diff --git a/src/cart.js b/src/cart.js\nindex 1a..2b 100644\n--- a/src/cart.js\n+++ b/src/cart.js\n@@ -5,3 +5,3 @@ x\n${hunk}`,
        "diff",
      ),
    ],
    ["with no headers", fenced("src/cart.js", hunk, "diff")],
    ["fenced as code", fenced("src/cart.js", hunk, "js")],
    ["with no fence", `${head}@@ ... @@\n${hunk}\n- This counts each unit.\n`],
    ["whose context has no space before it", fenced("", `${head}@@ ... @@\n${hunk.replace(/^ /gm, "")}`, "diff")],
    ["with a space after each mark", fenced("", `${head}@@ ... @@\n${hunk.replace(/^./gm, "$& ")}`, "diff")],
  ])("%s is read", async (_, reply) => {
    const { extracted, causes } = await read(files, reply, { format: "udiff" });
    expect(extracted).toEqual(meant);
    expect(causes).not.toContain("wrong-format");
  });

  test("may have a fence as context", async () => {
    const reply = fenced("", "--- a.md\n+++ a.md\n@@ ... @@\n ```\n make\n ```\n-old\n+new\n", "diff");
    const { extracted } = await read({ "a.md": "```\nmake\n```\nold\n" }, reply, { format: "udiff" });
    expect(extracted).toEqual({ "a.md": "```\nmake\n```\nnew\n" });
  });

  test("may end inside a comment", async () => {
    const reply =
      ["a", "b"]
        .map((name) => fenced("", `--- c.js\n+++ c.js\n@@ ... @@\n+// ${name}\n /** ${name}\n`, "diff"))
        .join("") + fenced("", "@@ ... @@\n */ f();\n+g();\n", "diff");
    const { extracted } = await read({ "c.js": "/** a\n*/\n/** b\n*/ f();\n" }, reply, { format: "udiff" });
    expect(extracted).toEqual({ "c.js": "// a\n/** a\n*/\n// b\n/** b\n*/ f();\ng();\n" });
  });

  test("creates a file", async () => {
    const reply = fenced("", "--- /dev/null\n+++ b/src/new.js\n@@ -0,0 +1,2 @@\n+a();\n+b();\n", "diff");
    expect((await read(files, reply, { format: "udiff" })).extracted).toEqual({ "src/new.js": "a();\nb();\n" });
  });

  test("chooses among matches only by a line number that hits one", async () => {
    const at = async (header: string) =>
      (await read({ "a.txt": "x\ny\nx\n" }, fenced("a.txt", `${header}\n-x\n+z\n`, "diff"))).extracted;
    expect(await at("@@ -3 +3 @@")).toEqual({ "a.txt": "x\ny\nz\n" });
    expect(await at("@@ ... @@")).toBeNull();
  });
});

test.each([
  ["# Spec\n", "```", "```", []],
  ["# Spec\n", "<source>", "</source>", ["markers"]],
  ["```js\n1;\n```\n", "```", "```", ["markers"]],
  ["```js\n1;\n```\n", "````", "````", []],
  ["````md\n````\n", "<source>", "</source>", []],
])(
  "beside the document %j, a whole file in %s is held to the fence that Aider asks for",
  async (spec, open, close, causes) => {
    const options = { format: "whole" as const, editable: ["a.py"], readOnly: ["spec.md"] };
    const found = await read({ "a.py": "x = 1\n", "spec.md": spec }, `a.py\n${open}\nx = 2\n${close}\n`, options);
    expect([found.causes, found.extracted]).toEqual([causes, { "a.py": "x = 2\n" }]);
  },
);

test.each([
  ["a form feed", block("a.py", "x = 1\n", "x = 2  # one\ftwo\n"), "diff", ["unicode"]],
  ["a first line that names the file", block("a.py", "x = 1\n", "# a.py\nx = 2\n"), "diff", ["filename"]],
  ["a second listing", fenced("a.py", "x = 3\n") + fenced("a.py", "x = 2\n"), "whole", ["overlap"]],
] as const)("%s, which Aider does not write as it is, has a cause", async (_, reply, format, causes) => {
  const found = await read({ "a.py": "x = 1\n" }, reply, { format });
  expect([found.causes, found.extracted?.["a.py"]]).toEqual([causes, expect.stringContaining("x = 2")]);
});

test("a file with an underline, restated after an empty SEARCH, is the whole file", async () => {
  const text = lines("const a = 1;", "/*", "Notes", "=======", "One.", "Two.", "*/", "const b = 2;");
  const changed = swap(text, "a = 1", "a = 3");
  expect((await read({ "a.js": text }, block("a.js", "", changed))).extracted).toEqual({ "a.js": changed });
});

test("a document that a sentence names keeps the listings inside it", async () => {
  const guide = `# Guide\n\nStart here.\n\n${fenced("server.js", "listen();\n", "js")}\nThat is all.\n`;
  const changed = swap(guide, "Start here", "Start now");
  const reply = `Now change \`a.md\` as follows:\n\`\`\`\`markdown\n${changed}\`\`\`\`\n`;
  expect((await read({ "a.md": guide }, reply, { format: "raw" })).extracted).toEqual({ "a.md": changed });
});
