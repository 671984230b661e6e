import type { ProtocolName } from "../schema/recording.js";
import { anthropic } from "./anthropic.js";
import { ollama } from "./ollama.js";
import { openai } from "./openai.js";
import type { Protocol } from "./types.js";

export const PROTOCOL_BY_NAME: Record<ProtocolName, Protocol> = { openai, ollama, anthropic };
