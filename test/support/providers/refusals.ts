import { type Answer, DUMMY_KEY, type ModelRequest, sendJson } from "../model-server.js";

/** A rule from a provider's documentation. It gives the provider's complaint about a request that breaks it. */
type Rule = (request: ModelRequest, fields: Record<string, unknown>) => string | false;

const ANTHROPIC_FIELDS =
  /^(model|messages|system|max_tokens|stream|temperature|top_[pk]|stop_sequences|thinking|metadata)$/;
const RESPONSES_FIELDS = /^(model|input|instructions|stream|max_output_tokens|reasoning|text|store|top_p|temperature)$/;

const isReasoner = ({ chat }: ModelRequest): boolean => /^(o\d|gpt-5)/.test(chat.model);

const RULES: Rule[] = [
  ({ protocol, headers }) => {
    const key = headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers["api-key"] ?? headers.authorization;
    return !["ollama", "generate"].includes(protocol) && !key?.includes(DUMMY_KEY) && "Incorrect API key provided";
  },
  (request, { temperature = 1 }) =>
    isReasoner(request) && temperature !== 1 && `Unsupported value: 'temperature' does not support ${temperature}`,
  (request, fields) =>
    isReasoner(request) && "max_tokens" in fields && "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'",
  ({ protocol, chat }, fields) =>
    protocol === "openai" &&
    !chat.stream &&
    "stream_options" in fields &&
    "'stream_options' is only allowed with 'stream'",
  ({ protocol }, fields) =>
    protocol === "openai" &&
    ["num_ctx", "truncate", "thinking"].some((name) => name in fields) &&
    "Unrecognized request argument",
  ({ protocol }, fields) =>
    protocol === "responses" && Object.keys(fields).some((name) => !RESPONSES_FIELDS.test(name)) && "Unknown parameter",
  ({ protocol }, fields) =>
    protocol === "anthropic" &&
    Object.keys(fields).some((name) => !ANTHROPIC_FIELDS.test(name)) &&
    "Extra inputs are not permitted",
  ({ protocol, headers }, fields) =>
    protocol === "anthropic" &&
    !(fields.max_tokens && headers["anthropic-version"]) &&
    "max_tokens and anthropic-version are required",
  ({ protocol }, { thinking, temperature = 1 }) =>
    protocol === "anthropic" &&
    thinking !== undefined &&
    temperature !== 1 &&
    "temperature may only be set to 1 when thinking is enabled",
  ({ protocol }, { thinking, max_tokens }) =>
    protocol === "anthropic" &&
    Number((thinking as { budget_tokens?: number } | undefined)?.budget_tokens) >= Number(max_tokens) &&
    "max_tokens must be greater than thinking.budget_tokens",
  ({ protocol, chat: { messages } }) =>
    protocol === "anthropic" &&
    messages.at(-1)?.role === "assistant" &&
    /\s$/.test(messages.at(-1)?.content ?? "") &&
    "final assistant content cannot end with trailing whitespace",
  ({ chat }, { max_tokens }) =>
    chat.model === "deepseek-chat" &&
    Number(max_tokens) > 8192 &&
    "Invalid max_tokens value, the valid range is [1, 8192]",
  ({ protocol }, fields) =>
    protocol === "gemini" &&
    ["messages", "temperature", "stream_options", "seed"].some((name) => name in fields) &&
    "Unknown name",
  ({ path }) => path.includes("/deployments/") && !path.includes("api-version=") && "Resource not found",
  ({ path }, fields) =>
    path.startsWith("/openai/v1") &&
    ["logprobs", "logit_bias", "top_k"].some((name) => name in fields) &&
    "property is unsupported",
];

/** The 400 with which the request's provider would refuse it, if it would. */
export function providerRefusal(request: ModelRequest): Answer | undefined {
  const fields = JSON.parse(request.body.toString());
  const message = RULES.map((rule) => rule(request, fields)).find(Boolean);
  return message
    ? (response) => sendJson(response, 400, { error: { message, type: "invalid_request_error" } })
    : undefined;
}
