import { readRequest } from "./request.js";

/** @deprecated Use `readRequest`, which reads every stored request. */
export const PROTOCOL_BY_NAME = { openai: { readRequest }, ollama: { readRequest }, anthropic: { readRequest } };
