import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { findScenarios, type Location } from "../../src/scenario/find.js";
import { loadScenario } from "../../src/scenario/load.js";
import { blobText, memoryBlobs } from "../../src/schema/blobs.js";
import { folderWith } from "../support/folders.js";
import { sample, YAML } from "./sample.js";

const blobs = memoryBlobs();
const load = (location: Location) => loadScenario(location, blobs);
const clean = await load(sample());
const SPEC = "# Two\n\nThe value is two.\n";

async function mistakeIn(location: Location): Promise<string> {
  const error = await load(location).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  return error.message.replaceAll(`${dirname(location.folder)}/`, "");
}

describe("files as people save them", () => {
  const both = (save: (text: string) => string | Uint8Array) => ({
    "scenario.yaml": save(YAML),
    "spec.md": save(SPEC),
  });
  const yaml = (from: string | RegExp, to: string) => ({ "scenario.yaml": YAML.replace(from, to) });

  it.each([
    ["CRLF", both((text) => text.replaceAll("\n", "\r\n"))],
    ["a BOM", both((text) => `\ufeff${text}`)],
    ["UTF-16", both((text) => Buffer.from(`\ufeff${text}`, "utf16le"))],
    ["a code fence", { "scenario.yaml": `\`\`\`yaml\n${YAML}\`\`\`\n` }],
    [".yml", { "scenario.yaml": null, "scenario.yml": YAML }],
    ["one string for a list", yaml("[value.txt]", "value.txt")],
    ["Windows paths", yaml("[value.txt]", ".\\value.txt")],
    ["trailing spaces", yaml(/\n/g, "  \n")],
    ["no-break spaces in the indentation", yaml("  command: ", "\u00a0\u00a0command:\u00a0")],
    ["keys with nothing after them", yaml(/$/, "  cwd:\nread:\nsetup:\n")],
    ["a number in quotes", yaml(/$/, '  timeout: "10"\n')],
    ["a report in capitals", yaml(/$/, "  report: AUTO\n")],
  ])("%s loads like the clean file", async (_form, changes) => {
    expect(await load(sample(changes))).toEqual(clean);
  });

  it("finds a folder with spaces and accents, however the accents are spelt", async () => {
    const { folder } = sample({}, "cafe\u0301 da manhã");
    const [location] = findScenarios([dirname(folder)]);
    expect(await load(location as Location)).toEqual({ ...clean, name: "café da manhã" });
  });
});

describe("a mistake gets its file, its line and a suggestion", () => {
  it.each([
    [YAML.replace("edit", "edti"), '3: "edti" is not a known key. Did you mean edit?'],
    [YAML.replace("command", "comand"), '5: "comand" is not a known key. Did you mean command?'],
    [`${YAML}timeout: 5\n`, '6: "timeout" is not a known key. It belongs under'],
    [
      YAML.replace("value", "Value"),
      '3: "edit" names Value.txt, which is not in the repository. Did you mean value.txt?',
    ],
    [
      YAML.replace("./repo", "./rpeo"),
      '1: "repo" names rpeo, which is no folder beside this file or in repos/. Did you mean repo?',
    ],
    [YAML.replace("  command", "\tcommand"), "5: YAML is indented with spaces, and this line has a tab."],
    [YAML.replace("it two", "it: two"), "2: this is not valid YAML"],
    [YAML.replace("Make it two.", "*bold"), "2: *bold is read as an alias. Put the value in quotes."],
    [`${YAML}task: Again.\n`, "6: this key is set twice. Remove one."],
    [`${YAML}---\ntask: Again.\n`, "6: a second document starts here."],
    [
      `${YAML}kind: tabel\n`,
      '6: "kind" is "tabel", and must be one of code, table, contract, reconcile. Did you mean table?',
    ],
    [`${YAML}  timeout: soon\n`, '6: "test.timeout" is "soon", and must be a number.'],
    [`${YAML}  timeout: 0\n`, '6: "test.timeout" is 0: give a number of seconds above 0.'],
    [
      `${YAML}  report: junit\n`,
      '6: "test.report" is "junit": give auto, tap, exit-code, or the path of a .xml or .tap file.',
    ],
    [`${YAML}  cwd: ../up\n`, '6: "test.cwd" is "../up": give a path inside the folder'],
    [`${YAML}  cwd: test\n`, '6: "test.cwd" names test, which is no folder of the repository.'],
    [`${YAML}read: /etc/hosts\n`, '6: "read" is "/etc/hosts": give a path inside the folder'],
    [`${YAML}read: value.txt\n`, '6: value.txt is under both "edit" and "read". Keep it under one.'],
    [`${YAML}prompts:\n  short:\n    read: short.md\n`, "7: short.md is missing. Add it to one."],
    [`${YAML}prompts:\n  p:\n    steps:\n      - planning: true\n`, '9: "prompts.p.steps.message" is missing.'],
    [YAML.replace("sh check.sh", "true"), '5: "test.command" is true, and must be text. Put it in quotes.'],
    [YAML.replace(/task.*\n/, ""), '1: "task" is missing. Add a line such as: task:'],
    [YAML.replace(/edit.*\n/, ""), '1: "edit" is missing. Add a line such as: edit: [value.txt]'],
    [YAML.replace(/repo.*\n/, ""), '1: "repo" is missing. Add a line such as: repo: ./repo'],
    [YAML.replace(/test:.*/s, ""), '1: "test.command" is missing. Add it, or name the files in tests/'],
    ["- a list\n", '1: the file is ["a list"], and must be a set of keys.'],
  ])("%#: %j", async (text, message) => {
    expect(await mistakeIn(sample({ "scenario.yaml": text }))).toContain(`one/scenario.yaml:${message}`);
  });

  it.each([
    [{ "../suite.yaml": "tags: [a]\nteir: 1\n" }, 'suite.yaml:2: "teir" is not a known key. Did you mean tier?'],
    [
      { "spec.md": Buffer.from("# Two\ncafé\n", "latin1") },
      "one/spec.md:2: this is not UTF-8 text. Save the file as UTF-8.",
    ],
    [{ "spec.md": "x".repeat(2 ** 20 + 1) }, "one/spec.md is larger than 1 MiB"],
    [{ "spec.md": "\n" }, "one/spec.md is empty."],
    [{ "spec.md": null }, "spec.md is missing. Add it to one."],
    [{ "scenario.yml": YAML }, "one has both scenario.yaml and scenario.yml. Remove one."],
    [{ "reference/value.txt": null }, "one/reference is missing or empty."],
  ])("%#: in the files around it", async (changes, message) => {
    expect(await mistakeIn(sample(changes))).toContain(message);
  });
});

it("takes defaults and prompts from the suite, and lays start/ over the repository", async () => {
  const suite =
    "tags: all\ntest: { timeout: 5, command: other }\nprompts:\n  brief: { read: { file: b.md, as: spec.md } }\n";
  const scenario = await load(sample({ "../suite.yaml": suite, "../b.md": "Brief.", "start/value.txt": "0\n" }));
  expect(scenario).toMatchObject({ tags: ["all"], test: { timeout: 5, command: "sh check.sh" } });
  expect(scenario.prompts.map(({ name, documents }) => [name, documents])).toEqual([
    ["brief", { "spec.md": { blob: blobs.put("Brief.") } }],
  ]);
  expect(blobText(blobs, scenario.files["value.txt"]?.blob ?? "")).toBe("0\n");
});

it.each([
  ["repo/link", "is a link to a place outside"],
  ["start", "is a link. A scenario's folder must hold its own files."],
  ["bugs", "is a link. A scenario's folder must hold its own files."],
  ["spec.md", "is a link to a place outside the suite."],
])("refuses %s as a link out of the scenario", async (path, message) => {
  const location = sample(path === "spec.md" ? { [path]: null } : {});
  const outside = folderWith({ "spec.md": "private" });
  symlinkSync(path === "spec.md" ? join(outside, path) : outside, join(location.folder, path));
  expect(await mistakeIn(location)).toContain(message);
});

describe("finding scenarios", () => {
  it("takes a bundled suite, a name, an id, a folder or a file", () => {
    expect(findScenarios(["spec"]).length).toBeGreaterThan(1);
    expect(findScenarios(["slugify", "spec/slugify"])).toMatchObject([{ suite: "spec", name: "slugify" }]);
    const location = sample();
    for (const path of ["scenario.yaml", ".", "..", "../.."]) {
      expect(findScenarios([join(location.folder, path)])).toEqual([location]);
    }
  });

  it("says what is wrong with a reference", () => {
    expect(() => findScenarios(["slugfy"])).toThrow("Did you mean slugify?");
    expect(() => findScenarios([folderWith()])).toThrow("There is no scenario.yaml in");
    expect(() => findScenarios([sample().folder, sample().folder])).toThrow("are both suite/one. Rename one.");
  });
});
