import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { endingOf } from "../../src/model/protocols/others.js";
import { readReply } from "../../src/model/protocols/read-reply.js";
import { inShapeAskedFor, writeRefusal, writeReply } from "../../src/model/protocols/write-reply.js";
import { readRequest } from "../../src/model/request.js";
import { settingsIn } from "../../src/model/sent-settings.js";
import type { Chat, Message, Reply } from "../../src/model/types.js";
import { PROTOCOLS, type ProtocolName } from "../../src/schema/recording.js";
import { WIRES } from "../support/providers/wires.js";
import { delta, events, replyOf } from "./samples.js";

const MESSAGES: Message[] = [
  { role: "system", content: "Be brief." },
  { role: "user", content: "Hello" },
];
const chat = { model: "m", messages: MESSAGES, stream: true };

function read(protocol: ProtocolName, body: unknown, status = 200) {
  const text = typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  return readReply({ protocol, status, contentType: "text/plain", body: Buffer.from(text) });
}

function written(protocol: ProtocolName, asked: Chat, reply: Reply): Buffer {
  return Buffer.from(WIRES.find(({ name }) => name === protocol)?.write(asked, reply).body ?? "");
}

describe.each(PROTOCOLS)("%s", (protocol) => {
  test("any reply reads back as it was written, streamed or not", () => {
    const odd = fc.constantFrom("<think>", "</think>", "\r\n", "\u2028", "\u0085", "\ud83d", "data: [DONE]\n\n");
    const text = fc.array(fc.oneof(fc.string({ unit: "binary" }), odd)).map((parts) => parts.join(""));
    const tokens = fc.record({ input: fc.option(fc.integer({ min: 1 })), output: fc.option(fc.nat()) });
    const replies = fc.record({ text, reasoning: text, finish: fc.constantFrom("stop", "length"), tokens });
    fc.assert(
      fc.property(replies, fc.boolean(), (parts, stream) => {
        const body = written(protocol, { ...chat, stream }, replyOf(parts));
        expect(read(protocol, body)).toEqual(replyOf(parts));
        expect(body.toString()).not.toMatch(/[\u0085\u2028\u2029]/);
      }),
    );
  });

  test("a stream torn at any byte is refused, or already holds the whole text", () => {
    const body = written(protocol, chat, replyOf({ text: "one <think> two é" }));
    const texts = new Set<string>();
    for (let end = 0; end <= body.length; end++) {
      try {
        texts.add(read(protocol, body.subarray(0, end)).text);
      } catch {
        texts.add("refused");
      }
    }
    expect([...texts]).toEqual(["refused", "one <think> two é"]);
  });

  test("Aider gets the same bytes, unless the server ignored `stream`", () => {
    const body = written(protocol, chat, replyOf());
    const response = { protocol, status: 200, contentType: "", body };
    expect(inShapeAskedFor(chat, response)).toBe(response);
    const whole = inShapeAskedFor({ ...chat, stream: false }, response);
    expect([whole.contentType, readReply(whole)]).toEqual(["application/json", replyOf()]);
  });

  test.each(["", "<html>Sign in</html>", "{}", "[]", "null", '"text"', "data: {\n\n", "data: [DONE]\n\n"])(
    "%j is no reply",
    (body) => expect(() => read(protocol, body)).toThrow(/^the response/),
  );
});

describe("requests", () => {
  test("the settings of a request are its fields without the prompt, whatever the protocol", () => {
    expect(settingsIn({ model: "m", prompt: "Hi", shift: false, options: { num_ctx: 9 } })).toEqual({
      shift: false,
      num_ctx: 9,
    });
    expect(settingsIn({ contents: [], generationConfig: { temperature: 0 } })).toEqual({ temperature: 0 });
  });

  test("content in parts is read as its text", () => {
    const content = [{ type: "text", text: "Hel" }, { type: "image" }, { type: "text", text: "lo" }];
    const request = {
      model: "m",
      system: [{ type: "text", text: "Be brief." }],
      messages: [{ role: "user", content }],
    };
    const body = Buffer.from(JSON.stringify(request));
    expect(readRequest(body)).toEqual({ model: "m", messages: MESSAGES, stream: false });
  });
});

describe("responses", () => {
  test("OpenRouter's comments, reasoning and cost are read, with CRLF and a byte order mark", () => {
    const usage = { prompt_tokens: 9, completion_tokens: 2, cost: 0.25 };
    const thought = { model: "v/m", choices: [{ delta: { content: null, reasoning: "Hm." } }], usage: null };
    const stream = `\ufeff: PROCESSING\n\n${events(thought, delta("Hi", "stop"), { choices: null, usage }, "[DONE]")}`;
    expect(read("openai", stream.replaceAll("\n", "\r\n"))).toEqual(
      replyOf({ text: "Hi", reasoning: "Hm.", tokens: { input: 9, output: 2 }, cost: 0.25, servedModel: "v/m" }),
    );
  });

  test("null content with no usage is an empty reply, and only the first choice counts", () => {
    const choices = [
      { index: 1, message: { content: "other" }, finish_reason: "stop" },
      { index: 0, message: { content: null }, finish_reason: "length" },
    ];
    expect(read("openai", { choices })).toMatchObject({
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
    expect(read("openai", events(delta("Hi", "stop"), { usage })).tokens.input).toBe(input);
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
    expect(read("anthropic", stream).tokens).toEqual({ input, output: 20 });
  });

  test("Anthropic's reply that fills the context was cut off", () => {
    const message = { content: [{ type: "text", text: "Hi" }], stop_reason: "model_context_window_exceeded" };
    expect(read("anthropic", message)).toMatchObject({ text: "Hi", finish: "length" });
  });

  test.each<[ProtocolName, string, string]>([
    ["openai", events(delta("Hi"), { error: { code: 502, message: "Gone" }, ...delta("", "error") }, "[DONE]"), "Gone"],
    ["openai", events(delta("Hi"), delta("", "error"), "[DONE]"), 'finished with "error"'],
    ["openai", events(delta("Hi"), delta("", "content_filter"), "[DONE]"), "content filter"],
    ["openai", `${events(delta("Hi"))}error: Slot lost\n\n${events("[DONE]")}`, "Slot lost"],
    ["ollama", '{"message":{"content":"Hi"},"done":false}\n{"error":"Runner died"}\n', "Runner died"],
    [
      "anthropic",
      `event: error\n${events({ error: { type: "overloaded_error", message: "Overloaded" } })}`,
      "Overloaded",
    ],
    ["anthropic", events({ type: "message_delta", delta: { stop_reason: "refusal" } }), "content filter"],
  ])("an error in mid-stream is thrown (%#)", (protocol, body, message) => {
    expect(() => read(protocol, body)).toThrow(message);
  });

  test.each([
    "request (1836 tokens) exceeds the available context size (1024 tokens), try increasing it",
    "This endpoint's maximum context length is 8192 tokens.",
    "prompt is too long: 210000 tokens > 200000 maximum",
    "input length and `max_tokens` exceed context limit: 198000 + 8192 > 200000",
    "The input token count (2000000) exceeds the maximum number of tokens allowed",
    "Cannot truncate prompt with n_keep (5122) >= n_ctx (4096)",
    "Context size has been exceeded.",
    "max_tokens must be at least 1, got -1203.",
    "Range of input length should be [1, 30720]",
    "Your request exceeded model token limit: 8192",
    "Please reduce the length of the messages or completion.",
    "Input validation error: `inputs` must have less than 4096 tokens. Given: 5000",
    "too many tokens: total number of tokens in the prompt cannot exceed 4081",
    "Invalid value: prompt has 9000 tokens which exceeds the limit of 8192 tokens",
    "This model's maximum context length is 4096 tokens. However, your request has 5000 input tokens.",
  ])("%j finishes context, unless it comes with a rate limit", (message) => {
    expect(read("openai", { error: { message } }, 400).finish).toBe("context");
    expect(read("openai", events({ error: { message } })).finish).toBe("context");
    expect(() => read("openai", { error: { message } }, 429)).toThrow(message);
  });
});

test("a long prompt's refusal that patchbench writes reads back as one, and no other refusal does", () => {
  expect(readReply(writeReply(chat, replyOf({ finish: "context" })))).toMatchObject({ finish: "context", text: "" });
  expect(() => readReply(writeRefusal("No."))).toThrow("No.");
});

test.each([
  "'max_tokens' or 'max_completion_tokens' is too large: 8192. This model's maximum context length is 4096 tokens and your request has 90 input tokens (8192 > 4096 - 90).",
  "This model's maximum context length is 4096 tokens. However, you requested 8282 tokens (90 in the messages, 8192 in the completion).",
])("a limit on the reply that does not fit is no long prompt: %s", (message) => {
  expect(() => read("openai", { object: "error", message }, 400)).toThrow(message);
});

describe("a gateway that passes on its provider's word for the ending", () => {
  const endingIn = (reason: string) => read("openai", events(delta("I will", reason), "[DONE]"));

  test.each(["MAX_TOKENS", "model_context_window_exceeded"])("%s is a reply that was cut off", (reason) => {
    expect(endingIn(reason).finish).toBe("length");
  });

  test.each([
    ["SAFETY", "content filter"],
    ["sensitive", "content filter"],
    ["network_error", 'finished with "network_error"'],
  ])("%s is not the model's doing", (reason, words) => {
    expect(() => endingIn(reason)).toThrow(words);
  });
});

describe("the ending of a response in another protocol", () => {
  const ending = (...documents: unknown[]) => endingOf(Buffer.from(events(...documents)));

  test("it is read from the protocol's own field, and never from the reply's text", () => {
    expect(ending({ candidates: [{ finishReason: "MAX_TOKENS" }] })).toBe("length");
    expect(ending({ response: { incomplete_details: { reason: "max_output_tokens" } } })).toBe("length");
    expect(ending({ stopReason: "end_turn" })).toBe("stop");
    expect(() => ending({ text: '{"finishReason": "STOP"}' })).toThrow("ended before the reply did");
  });

  test.each([
    [{ candidates: [{ finishReason: "RECITATION" }] }, "content filter"],
    [{ promptFeedback: { blockReason: "OTHER" } }, "content filter"],
    [{ type: "response.failed", response: { error: { code: "server_error", message: "Lost" } } }, "Lost"],
  ])("%j is the provider's doing", (document, words) => {
    expect(() => ending(document)).toThrow(words);
  });
});
