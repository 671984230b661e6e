import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PROTOCOL_BY_NAME } from "../../src/model/protocols.js";
import type { Message, Protocol } from "../../src/model/types.js";
import type { Model } from "../../src/schema/job.js";
import { delta, events, modelOf, replyOf } from "./samples.js";

const { openai, ollama, anthropic } = PROTOCOL_BY_NAME;
const MESSAGES: Message[] = [
  { role: "system", content: "Be brief." },
  { role: "user", content: "Hello" },
];

function read(protocol: Protocol, body: unknown, status = 200) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return protocol.readReply({ status, contentType: "text/plain", body: Buffer.from(text) });
}

function written(protocol: Protocol, id: string, changes: Partial<Model> = {}) {
  return JSON.parse(protocol.writeRequest(modelOf(id, changes), 42, MESSAGES).toString());
}

describe.each(Object.values(PROTOCOL_BY_NAME))("$name", (protocol) => {
  const chat = { model: "m", messages: MESSAGES, stream: true };

  test("any reply reads back as it was written, streamed or not", () => {
    const odd = fc.constantFrom("<think>", "</think>", "\r\n", "\u2028", "\u0085", "\ud83d", "data: [DONE]\n\n");
    const text = fc.array(fc.oneof(fc.string({ unit: "binary" }), odd)).map((parts) => parts.join(""));
    const tokens = fc.record({ input: fc.option(fc.integer({ min: 1 })), output: fc.option(fc.nat()) });
    const replies = fc.record({ text, reasoning: text, finish: fc.constantFrom("stop", "length"), tokens });
    fc.assert(
      fc.property(replies, fc.boolean(), (parts, stream) => {
        const response = protocol.writeReply({ ...chat, stream }, replyOf(parts));
        expect(protocol.readReply(response)).toEqual(replyOf(parts));
        expect(response.body.toString()).not.toMatch(/[\u0085\u2028\u2029]/);
      }),
    );
  });

  test("a stream torn at any byte is refused, or already holds the whole text", () => {
    const { body } = protocol.writeReply(chat, replyOf({ text: "one <think> two é" }));
    const texts = new Set<string>();
    for (let end = 0; end <= body.length; end++) {
      try {
        texts.add(protocol.readReply({ status: 200, contentType: "", body: body.subarray(0, end) }).text);
      } catch {
        texts.add("refused");
      }
    }
    expect([...texts]).toEqual(["refused", "one <think> two é"]);
  });

  test("a refused long prompt is a reply that finishes context, and no other refusal is", () => {
    const response = protocol.writeReply(chat, replyOf({ finish: "context" }));
    expect(response.status).toBe(400);
    expect(protocol.readReply(response)).toMatchObject({ finish: "context", text: "" });
    expect(() => protocol.readReply(protocol.writeRefusal("No."))).toThrow("No.");
  });

  test("its request reads back with the messages and the limit", () => {
    const body = protocol.writeRequest(modelOf("openrouter/vendor/m"), 1, MESSAGES);
    expect(protocol.readRequest(body)).toMatchObject({ ...chat, model: "vendor/m", maxTokens: 100 });
  });

  test.each(["", "<html>Sign in</html>", "{}", "[]", "null", '"text"', "data: {\n\n", "data: [DONE]\n\n"])(
    "%j is no reply",
    (body) => expect(() => read(protocol, body)).toThrow(/^the response/),
  );
});

describe("requests", () => {
  test("OpenAI's streams, asks for usage and carries the parameters", () => {
    expect(written(openai, "openai/m", { params: { top_p: 0.9, extra_body: { top_k: 5 } } })).toEqual({
      model: "m",
      messages: MESSAGES,
      temperature: 0.2,
      seed: 42,
      max_tokens: 100,
      stream: true,
      stream_options: { include_usage: true },
      top_p: 0.9,
      top_k: 5,
    });
  });

  test("a null leaves a field out, and OpenAI's reasoning models get the limit under its new name", () => {
    const request = written(openai, "openai/o3-mini", { temperature: null, params: { seed: null, stream: false } });
    expect(request).toEqual({ model: "o3-mini", messages: MESSAGES, max_completion_tokens: 100, stream: false });
  });

  test("Ollama's sets the context, and sorts the parameters as litellm does", () => {
    const params = { top_k: 5, keep_alive: "1h", reasoning_effort: "low", frequency_penalty: 1.1 };
    expect(written(ollama, "ollama_chat/m:7b", { params })).toEqual({
      model: "m:7b",
      messages: MESSAGES,
      stream: true,
      keep_alive: "1h",
      think: true,
      options: { temperature: 0.2, seed: 42, num_predict: 100, num_ctx: 4096, top_k: 5, repeat_penalty: 1.1 },
    });
  });

  test("Anthropic's has the system text apart, and no seed", () => {
    expect(written(anthropic, "anthropic/m", { params: { stop: "END", seed: 3 } })).toEqual({
      model: "m",
      system: "Be brief.",
      messages: MESSAGES.slice(1),
      temperature: 0.2,
      max_tokens: 100,
      stop_sequences: ["END"],
      stream: true,
    });
  });

  test("content in parts is read as its text, and only Ollama streams unasked", () => {
    const content = [{ type: "text", text: "Hel" }, { type: "image" }, { type: "text", text: "lo" }];
    const request = {
      model: "m",
      system: [{ type: "text", text: "Be brief." }],
      messages: [{ role: "user", content }],
    };
    const body = Buffer.from(JSON.stringify(request));
    expect(anthropic.readRequest(body)).toEqual({ model: "m", messages: MESSAGES, stream: false });
    expect(ollama.readRequest(body).stream).toBe(true);
  });
});

describe("responses", () => {
  test("OpenRouter's comments, reasoning and cost are read, with CRLF and a byte order mark", () => {
    const usage = { prompt_tokens: 9, completion_tokens: 2, cost: 0.25 };
    const thought = { model: "v/m", choices: [{ delta: { content: null, reasoning: "Hm." } }], usage: null };
    const stream = `\ufeff: PROCESSING\n\n${events(thought, delta("Hi", "stop"), { choices: null, usage }, "[DONE]")}`;
    expect(read(openai, stream.replaceAll("\n", "\r\n"))).toEqual(
      replyOf({ text: "Hi", reasoning: "Hm.", tokens: { input: 9, output: 2 }, cost: 0.25, servedModel: "v/m" }),
    );
  });

  test("null content with no usage is an empty reply, and only the first choice counts", () => {
    const choices = [
      { index: 1, message: { content: "other" }, finish_reason: "stop" },
      { index: 0, message: { content: null }, finish_reason: "length" },
    ];
    expect(read(openai, { choices })).toMatchObject({
      text: "",
      finish: "length",
      tokens: { input: null, output: null },
    });
  });

  test.each([
    [900, 800, 900],
    [100, 800, 900],
  ])("OpenAI's %i prompt tokens with %i cached are %i", (prompt_tokens, cached_tokens, input) => {
    const usage = { prompt_tokens, prompt_tokens_details: { cached_tokens } };
    expect(read(openai, events(delta("Hi", "stop"), { usage })).tokens.input).toBe(input);
  });

  test.each([
    [
      "cached tokens count",
      { input_tokens: 4, cache_read_input_tokens: 800, cache_creation_input_tokens: 96 },
      {},
      900,
    ],
    ["a restated count keeps the cache's", { input_tokens: 4, cache_read_input_tokens: 896 }, { input_tokens: 4 }, 900],
    ["Ollama's opening estimate gives way", { input_tokens: 1353 }, { input_tokens: 1024 }, 1024],
    ["a closing zero is no count", { input_tokens: 900 }, { input_tokens: 0 }, 900],
  ])("in Anthropic's stream, %s", (_, first, last, input) => {
    const stream = events(
      { type: "message_start", message: { content: [], usage: { ...first, output_tokens: 1 } } },
      { type: "ping" },
      { type: "content_block_delta", delta: { type: "signature_delta", signature: "x" } },
      { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { ...last, output_tokens: 20 } },
    );
    expect(read(anthropic, stream).tokens).toEqual({ input, output: 20 });
  });

  test("Anthropic's reply that fills the context was cut off", () => {
    const message = { content: [{ type: "text", text: "Hi" }], stop_reason: "model_context_window_exceeded" };
    expect(read(anthropic, message)).toMatchObject({ text: "Hi", finish: "length" });
  });

  test.each([
    [openai, events(delta("Hi"), { error: { code: 502, message: "Gone" }, ...delta("", "error") }, "[DONE]"), "Gone"],
    [openai, events(delta("Hi"), delta("", "error"), "[DONE]"), 'finished with "error"'],
    [openai, events(delta("Hi"), delta("", "content_filter"), "[DONE]"), "content filter"],
    [openai, `${events(delta("Hi"))}error: Slot lost\n\n${events("[DONE]")}`, "Slot lost"],
    [ollama, '{"message":{"content":"Hi"},"done":false}\n{"error":"Runner died"}\n', "Runner died"],
    [
      anthropic,
      `event: error\n${events({ error: { type: "overloaded_error", message: "Overloaded" } })}`,
      "Overloaded",
    ],
    [anthropic, events({ type: "message_delta", delta: { stop_reason: "refusal" } }), "content filter"],
  ])("an error in mid-stream is thrown (%#)", (protocol, body, message) => {
    expect(() => read(protocol, body)).toThrow(message);
  });

  test.each([
    "request (1836 tokens) exceeds the available context size (1024 tokens), try increasing it",
    "This endpoint's maximum context length is 8192 tokens.",
    "prompt is too long: 210000 tokens > 200000 maximum",
    "input length and `max_tokens` exceed context limit: 198000 + 8192 > 200000",
    "The input token count (2000000) exceeds the maximum number of tokens allowed",
  ])("%j finishes context, unless it comes with a rate limit", (message) => {
    expect(read(openai, { error: { message } }, 400).finish).toBe("context");
    expect(read(openai, events({ error: { message } })).finish).toBe("context");
    expect(() => read(openai, { error: { message } }, 429)).toThrow(message);
  });
});
