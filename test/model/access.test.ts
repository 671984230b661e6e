import { expect, test } from "vitest";
import { readAccess } from "../../src/model/live/access.js";
import { isLocal } from "../../src/model/live/hosts.js";
import { probeContext } from "../../src/model/live/probe-context.js";
import type { Reply } from "../../src/model/types.js";
import { replyOf } from "./samples.js";

test.each([
  ["ollama_chat", "OLLAMA_API_BASE", "", "http://127.0.0.1:11434", true],
  ["openai", "OPENAI_API_BASE", ' "http://localhost:8080/v1//"\r', "http://localhost:8080/v1", true],
  ["openai", "OPENAI_BASE_URL", "localhost:8080/v1/chat/completions", "http://localhost:8080/v1", true],
  ["openai", "OPENAI_API_BASE", "llm.example.com/v1", "https://llm.example.com/v1", false],
  ["lm_studio", "LM_STUDIO_API_BASE", "http://[::1]:8080/v1", "http://[::1]:8080/v1", true],
  ["openai", "OPENAI_API_BASE", "http://127.0.0.1.example.com/v1", "http://127.0.0.1.example.com/v1", false],
  ["openai", "OPENAI_API_BASE", "http://172.32.0.1/v1", "http://172.32.0.1/v1", false],
  ["ollama", "OLLAMA_API_BASE", "gpu-box", "http://gpu-box:11434", true],
  ["ollama_chat", "OLLAMA_API_BASE", "192.168.1.5:9000/v1/", "http://192.168.1.5:9000", true],
  ["anthropic", "ANTHROPIC_API_BASE", "https://gate.example.com/claude/v1", "https://gate.example.com/claude", false],
])("for %s, %s=%j means %s", (provider, variable, address, base, local) => {
  expect(readAccess("m", provider, {}, { [variable]: address }).base).toBe(base);
  expect(isLocal(new URL(base).hostname)).toBe(local);
});

test("a model's own settings come before the variables", () => {
  const env = { OPENAI_API_BASE: "http://a/v1", OPENAI_API_KEY: " one\n", GATE_KEY: "two" };
  expect(readAccess("m", "openai", {}, env)).toMatchObject({ base: "http://a/v1", key: "one" });
  const own = { endpoint: "http://b/v1", keyVariable: "GATE_KEY" };
  expect(readAccess("m", "openai", own, env)).toMatchObject({ base: "http://b/v1", key: "two" });
});

test("the base holds no credentials and no query", () => {
  const access = readAccess("m", "openai", { endpoint: "https://me:p%40ss@example.com/v1?key=x" }, {});
  expect(access).toMatchObject({ base: "https://example.com/v1", credentials: "me:p@ss", query: "?key=x" });
});

test.each([
  [{ endpoint: "ftp://me:hunter2@host" }, {}, "http or https address"],
  [{ keyVariable: "sk-hunter2" }, {}, "not the key itself"],
  [{}, { OPENAI_API_KEY: "sk-hunter2\nmore" }, "Copy the key again"],
])("a faulty setting is named without its value (%#)", (overrides, env, fix) => {
  const read = () => readAccess("m", "openai", overrides, env);
  expect(read).toThrow(fix);
  expect(read).toThrow(/^(?!.*hunter2)/s);
});

test.each<[Partial<Reply>, object]>([
  [{ tokens: { input: 3100, output: 1 } }, { cut: false, counted: 3100 }],
  [{ tokens: { input: 2048, output: 1 } }, { cut: true, counted: 2048 }],
  [{ tokens: { input: null, output: 1 } }, { cut: null, counted: null }],
  [{ finish: "context" }, { cut: true, counted: null, refused: true }],
])("the probe of a context reads the reply %j", async (reply, found) => {
  expect(await probeContext(async () => replyOf(reply), 4096)).toEqual({ sent: 3072, ...found });
});
