import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { chooseArms } from "../../../src/plan/choose-arms.js";
import { readConfig } from "../../../src/plan/config.js";
import { stockModel } from "../../../src/plan/plan.js";
import type { RunRequest } from "../../../src/plan/request.js";
import { memoryBlobs } from "../../../src/schema/blobs.js";
import type { Arm } from "../../../src/schema/job.js";
import { keepOfModelSettings } from "../../../src/tools/aider/model-settings.js";
import { checkAiderArgs, keepOfConfig } from "../../../src/tools/aider/user-settings.js";
import { folderWith } from "../../support/folders.js";

describe("Aider's settings", () => {
  test.each([
    [["--map-tokens 0"], ["--map-tokens", "0"]],
    [
      ["--map-tokens", "0", "--no-auto-lint"],
      ["--map-tokens", "0", "--no-auto-lint"],
    ],
    [["--no-stream --map-tokens 0"], ["--no-stream", "--map-tokens", "0"]],
    [["--lint-cmd=js: node --check"], ["--lint-cmd=js: node --check"]],
    [["--no-auto-commits"], ["--no-auto-commits"]],
  ])("%j are passed on as %j", (given, args) => {
    expect(checkAiderArgs(given)).toEqual(args);
  });

  test.each(["--model=x", "--auto-commits", "--no-git", "--set-env=A=1", "--openai-api-b=x", "-m", "--4o", "--read=x"])(
    "%s is refused",
    (flag) => {
      expect(() => checkAiderArgs([flag])).toThrow(/--aider-arg/);
    },
  );

  test("the edit format is taken from the file only where the arm leaves it open", () => {
    expect(keepOfConfig({ "edit-format": "udiff" }, true).kept).toEqual({ "edit-format": "udiff" });
    expect(keepOfConfig({ "edit-format": "udiff" }, false).kept).toEqual({});
  });
});

test("model settings keep the headers that change an answer, and nothing that may hold a key", () => {
  const extra_headers = { "anthropic-beta": "output-128k", Authorization: "Bearer x" };
  const entry = { name: "m", use_temperature: 0.5, extra_params: { api_key: "x", top_p: 0.9, extra_headers } };
  expect(keepOfModelSettings([entry], ["temperature"]).kept).toEqual([
    { name: "m", extra_params: { top_p: 0.9, extra_headers: { "anthropic-beta": "output-128k" } } },
  ]);
});

describe("arms", () => {
  function armsOf(conf: string, request: RunRequest, earlier: Arm[] = []): Arm[] {
    const folder = folderWith({ "patchbench.yaml": "arms:\n  mine:\n", "conf.yml": conf });
    return chooseArms({
      request: { ...request, aiderConfig: join(folder, "conf.yml") },
      config: readConfig(join(folder, "patchbench.yaml")),
      earlier,
      models: [stockModel("openai/m")],
      blobs: memoryBlobs(),
      logger: { note() {}, warn() {} },
    });
  }

  test("any of Aider's edit formats is taken from a config, and a mode that edits nothing is refused", () => {
    expect(armsOf("edit-format: patch\n", { arm: ["mine"] })).toMatchObject([{ config: { "edit-format": "patch" } }]);
    expect(() => armsOf("\nedit-format: ask\n", { arm: ["mine"] })).toThrow(/conf\.yml:2: "ask" is not a format/);
  });

  test("the baseline takes the user's settings, unless a resumed run had it without them", () => {
    const request = { arm: ["aider:diff", "raw"] };
    const stored: Arm = { name: "raw", tool: "raw", documents: {} };
    expect(armsOf("thinking-tokens: 8k\n", request)[1]).toEqual({ ...stored, config: { "thinking-tokens": "8k" } });
    expect(armsOf("thinking-tokens: 8k\n", request, [stored])[1]).toEqual(stored);
  });

  test("every arm of Aider's can repair, and the baseline cannot", () => {
    expect(armsOf("stream: true\n", { arm: ["aider:patch+repair", "mine+repair"] })).toMatchObject([
      { name: "aider:patch+repair", format: "patch", repair: true },
      { name: "mine+repair", format: "auto", repair: true },
    ]);
    expect(() => armsOf("stream: true\n", { arm: ["raw+repair"] })).toThrow("There is no arm named raw+repair.");
  });
});
