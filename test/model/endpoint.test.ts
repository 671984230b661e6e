import { expect, test } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { resolveEndpoint } from "../../src/model/endpoint.js";
import { providerOf } from "../../src/model/provider.js";
import { modelOf } from "./samples.js";

const KEYS = { OPENAI_API_KEY: "k", ANTHROPIC_API_KEY: "k", OPENROUTER_API_KEY: "k" };

test("a model's name keeps its own slashes and tag", () => {
  expect(providerOf("openrouter/qwen/coder:free")).toMatchObject({ name: "qwen/coder:free", protocol: "openai" });
});

test.each([
  ["ollama/qwen:7b", "Write ollama_chat/qwen:7b."],
  ["antropic/m", "Did you mean anthropic/?"],
  ["gpt-4o", "has no provider prefix. Start it with one of openai/,"],
  ["openai/", "Write openai/NAME."],
  ["constructor/m", "unknown provider prefix"],
])("%s is refused with the fix", (id, fix) => {
  expect(() => providerOf(id)).toThrow(UserError);
  expect(() => providerOf(id)).toThrow(fix);
});

test.each([
  ["openai/m", "", "https://api.openai.com/v1", false],
  ["ollama_chat/m", "", "http://127.0.0.1:11434", true],
  ["openai/m", ' "http://localhost:8080/v1//"\r', "http://localhost:8080/v1", true],
  ["openai/m", "localhost:8080/v1/chat/completions", "http://localhost:8080/v1", true],
  ["openai/m", "llm.example.com/v1", "https://llm.example.com/v1", false],
  ["openai/m", "http://[::1]:8080/v1", "http://[::1]:8080/v1", true],
  ["openai/m", "http://127.0.0.1.example.com/v1", "http://127.0.0.1.example.com/v1", false],
  ["openai/m", "http://172.32.0.1/v1", "http://172.32.0.1/v1", false],
  ["ollama_chat/m", "gpu-box", "http://gpu-box:11434", true],
  ["ollama_chat/m", "192.168.1.5:9000/v1/", "http://192.168.1.5:9000", true],
  ["anthropic/m", "https://gate.example.com/claude/v1", "https://gate.example.com/claude", false],
])("for %s, the address %j means %s", (id, address, base, local) => {
  const env = { ...KEYS, [providerOf(id).baseVariable]: address };
  expect(resolveEndpoint(modelOf(id), {}, env)).toMatchObject({ base, local });
});

test("a model's own settings come before the variables, and Aider's other variables are read", () => {
  const env = { OPENAI_BASE_URL: "http://a/v1", OPENAI_API_KEY: " one\n", GATE_KEY: "two" };
  expect(resolveEndpoint(modelOf("openai/m"), {}, env)).toMatchObject({ base: "http://a/v1", key: "one" });
  expect(
    resolveEndpoint(modelOf("openai/m"), { endpoint: "http://b/v1", keyVariable: "GATE_KEY", requestTimeout: 5 }, env),
  ).toMatchObject({ base: "http://b/v1", key: "two", requestTimeout: 5 });
});

test("a missing key is named, unless the server is local and no variable was chosen", () => {
  const local = { endpoint: "127.0.0.1:1" };
  expect(() => resolveEndpoint(modelOf("anthropic/m"), {}, { ANTHROPIC_API_KEY: " " })).toThrow(
    "Set ANTHROPIC_API_KEY.",
  );
  expect(resolveEndpoint(modelOf("anthropic/m"), local, {}).key).toBeUndefined();
  expect(() => resolveEndpoint(modelOf("anthropic/m"), { ...local, keyVariable: "MINE" }, {})).toThrow("Set MINE.");
  expect(resolveEndpoint(modelOf("scripted/careful"), {}, {}).local).toBe(true);
});

test("the base holds no credentials and no query", () => {
  const endpoint = resolveEndpoint(modelOf("openai/m"), { endpoint: "https://me:p%40ss@example.com/v1?key=x" }, {});
  expect(endpoint).toMatchObject({ base: "https://example.com/v1", credentials: "me:p@ss", query: "?key=x" });
});

test.each([
  [{ endpoint: "ftp://me:hunter2@host" }, {}, "http or https address"],
  [{ keyVariable: "sk-hunter2" }, {}, "not the key itself"],
  [{}, { OPENAI_API_KEY: "sk-hunter2\nmore" }, "Copy the key again"],
])("a faulty setting is named without its value (%#)", (overrides, env, fix) => {
  const resolve = () => resolveEndpoint(modelOf("openai/m"), overrides, env);
  expect(resolve).toThrow(fix);
  expect(resolve).toThrow(/^(?!.*hunter2)/s);
});
