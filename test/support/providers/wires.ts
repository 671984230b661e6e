import { writeReply } from "../../../src/model/protocols/write-reply.js";
import { readRequest } from "../../../src/model/request.js";
import type { Call, Chat, Reply } from "../../../src/model/types.js";

// The server's side of each protocol, as its provider documents it.

export type WireName = "openai" | "ollama" | "generate" | "anthropic" | "gemini" | "responses";

interface Written {
  contentType: string;
  body: Buffer | string;
}

export interface Wire {
  name: WireName;
  path: RegExp;
  read(fields: Call, path: string): Chat;
  write(chat: Chat, reply: Reply): Written;
}

export const WIRES: Wire[] = [
  { name: "openai", path: /\/chat\/completions$/, read: (fields) => readRequest(fields), write: writeReply },
  {
    name: "ollama",
    path: /\/api\/chat$/,
    read: (fields) => readRequest(fields),
    write: (chat, reply) => writeOllama(chat, reply, false),
  },
  {
    name: "generate",
    path: /\/api\/generate$/,
    read: readGenerate,
    write: (chat, reply) => writeOllama(chat, reply, true),
  },
  { name: "anthropic", path: /\/v1\/messages$/, read: (fields) => readRequest(fields), write: writeAnthropic },
  { name: "gemini", path: /:(streamG|g)enerateContent$/, read: readGemini, write: writeGemini },
  { name: "responses", path: /\/responses$/, read: readResponses, write: writeResponses },
];

export function wireAt(path: string): Wire | undefined {
  return WIRES.find((wire) => wire.path.test(path));
}

function readGenerate({ model, prompt, stream }: Call): Chat {
  return { model, stream, messages: [{ role: "user", content: String(prompt) }] };
}

function readGemini(fields: Call, path: string): Chat {
  type Content = { role?: string; parts: { text: string }[] };
  const { system_instruction, contents } = fields as unknown as { system_instruction?: Content; contents: Content[] };
  const messages = contents.map(({ role, parts }) => ({
    role: role === "model" ? "assistant" : "user",
    content: parts,
  }));
  const model = /models\/(.*):/.exec(path)?.[1] ?? "";
  return readRequest({ model, messages, system: system_instruction?.parts ?? null, stream: path.includes(":stream") });
}

function readResponses({ input, instructions = null, ...fields }: Call): Chat {
  return readRequest({ ...fields, system: instructions, messages: input as Call["messages"] });
}

function writeOllama(chat: Chat, reply: Reply, generate: boolean): Written {
  const line = (content: string, thinking?: string): object => ({
    model: reply.servedModel ?? chat.model,
    created_at: "1970-01-01T00:00:00Z",
    ...(generate ? { response: content, thinking } : { message: { role: "assistant", content, thinking } }),
    done: false,
  });
  const { input, output } = reply.tokens;
  const end = {
    done: true,
    done_reason: reply.finish,
    prompt_eval_count: input ?? undefined,
    eval_count: output ?? undefined,
  };
  if (!chat.stream) return json({ ...line(reply.text, reply.reasoning || undefined), ...end });
  // A reasoning tag is a token of its own.
  const pieces = reply.text.split(/(<\/?think>)/).filter((piece) => piece !== "");
  const lines = [
    ...(reply.reasoning ? [line("", reply.reasoning)] : []),
    ...pieces.map((piece) => line(piece)),
    { ...line(""), ...end },
  ];
  return { contentType: "application/x-ndjson", body: lines.map((each) => `${ascii(each)}\n`).join("") };
}

function writeAnthropic(chat: Chat, { text, reasoning, finish, tokens, servedModel }: Reply): Written {
  const message = { id: "msg_1", type: "message", role: "assistant", model: servedModel ?? chat.model };
  const end = { stop_reason: finish === "length" ? "max_tokens" : "end_turn", stop_sequence: null };
  const input = { input_tokens: tokens.input ?? undefined };
  const output = { output_tokens: tokens.output ?? undefined };
  const blocks = [...(reasoning ? [["thinking", reasoning]] : []), ["text", text]] as [string, string][];
  if (!chat.stream) {
    const content = blocks.map(([type, words]) => ({ type, [type]: words }));
    return json({ ...message, content, ...end, usage: { ...input, ...output } });
  }
  return events([
    { type: "message_start", message: { ...message, content: [], stop_reason: null, usage: input } },
    ...blocks.flatMap(([type, words], index) => [
      { type: "content_block_start", index, content_block: { type, [type]: "" } },
      { type: "content_block_delta", index, delta: { type: `${type}_delta`, [type]: words } },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: end, usage: output },
    { type: "message_stop" },
  ]);
}

function writeGemini(chat: Chat, { text, reasoning, finish, tokens }: Reply): Written {
  const candidate = (parts: object[], finishReason?: string): object[] => [
    { content: { role: "model", parts }, finishReason, index: 0 },
  ];
  const parts = [...(reasoning ? [{ text: reasoning, thought: true }] : []), { text }];
  const reason = finish === "length" ? "MAX_TOKENS" : "STOP";
  const usageMetadata = {
    promptTokenCount: tokens.input ?? 0,
    candidatesTokenCount: tokens.output ?? 0,
    totalTokenCount: (tokens.input ?? 0) + (tokens.output ?? 0),
  };
  if (!chat.stream) return json({ candidates: candidate(parts, reason), usageMetadata });
  return events([
    ...parts.map((part) => ({ candidates: candidate([part]) })),
    { candidates: candidate([{ text: "" }], reason), usageMetadata },
  ]);
}

function writeResponses(chat: Chat, { text, finish, tokens }: Reply): Written {
  const status = finish === "length" ? "incomplete" : "completed";
  const item = {
    type: "message",
    id: "msg_1",
    role: "assistant",
    status,
    content: [{ type: "output_text", text, annotations: [] }],
  };
  const head = {
    id: "resp_1",
    object: "response",
    created_at: 1,
    model: chat.model,
    error: null,
    parallel_tool_calls: true,
    tool_choice: "auto",
    tools: [],
  };
  const usage = {
    input_tokens: tokens.input ?? 0,
    output_tokens: tokens.output ?? 0,
    total_tokens: (tokens.input ?? 0) + (tokens.output ?? 0),
  };
  const incomplete_details = finish === "length" ? { reason: "max_output_tokens" } : null;
  const response = { ...head, status, incomplete_details, output: [item], usage };
  if (!chat.stream) return json(response);
  const place = { item_id: item.id, output_index: 0, content_index: 0 };
  return events([
    { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
    { type: "response.output_item.added", output_index: 0, item: { ...item, status: "in_progress", content: [] } },
    { type: "response.output_text.delta", ...place, delta: text },
    { type: "response.output_text.done", ...place, text },
    { type: "response.output_item.done", output_index: 0, item },
    { type: `response.${status}`, response },
  ]);
}

function json(document: object): Written {
  return { contentType: "application/json", body: ascii(document) };
}

function events(documents: Record<string, unknown>[]): Written {
  const lines = documents.map((each) => `${each.type ? `event: ${each.type}\n` : ""}data: ${ascii(each)}\n\n`);
  return { contentType: "text/event-stream", body: lines.join("") };
}

function ascii(document: object): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(document).replace(/[^ -~]/g, escaped);
}
