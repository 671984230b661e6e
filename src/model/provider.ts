import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/suggest.js";
import type { ProtocolName } from "../schema/recording.js";

export interface Provider {
  /** Without its slash: `ollama_chat`. */
  prefix: string;
  /** The model's name without the prefix. */
  name: string;
  protocol: ProtocolName;
  baseVariable: string;
  keyVariable: string;
  defaultBase: string;
}

const OPENAI = {
  protocol: "openai",
  baseVariable: "OPENAI_API_BASE",
  keyVariable: "OPENAI_API_KEY",
  defaultBase: "https://api.openai.com/v1",
} as const;

const PROVIDERS: Omit<Provider, "name">[] = [
  { prefix: "openai", ...OPENAI },
  {
    prefix: "ollama_chat",
    protocol: "ollama",
    baseVariable: "OLLAMA_API_BASE",
    keyVariable: "OLLAMA_API_KEY",
    defaultBase: "http://127.0.0.1:11434",
  },
  {
    prefix: "anthropic",
    protocol: "anthropic",
    baseVariable: "ANTHROPIC_API_BASE",
    keyVariable: "ANTHROPIC_API_KEY",
    defaultBase: "https://api.anthropic.com",
  },
  {
    prefix: "openrouter",
    protocol: "openai",
    baseVariable: "OPENROUTER_API_BASE",
    keyVariable: "OPENROUTER_API_KEY",
    defaultBase: "https://openrouter.ai/api/v1",
  },
  // It is answered in this process and has no address.
  { prefix: "scripted", ...OPENAI, defaultBase: "http://scripted.invalid/v1" },
];

export function providerOf(modelId: string): Provider {
  const [prefix = "", ...rest] = modelId.split("/");
  const name = rest.join("/");
  const provider = PROVIDERS.find((known) => known.prefix === prefix);
  if (provider && name.trim() !== "") return { ...provider, name };
  if (provider) throw new UserError(`"${modelId}" names no model. Write ${prefix}/NAME.`);
  if (prefix === "ollama" && name !== "") {
    throw new UserError(`"${modelId}" would use Ollama's completion API, not its chat API. Write ollama_chat/${name}.`);
  }
  const prefixes = PROVIDERS.map((known) => `${known.prefix}/`);
  const problem =
    rest.length === 0
      ? `The model "${modelId}" has no provider prefix.`
      : `The model "${modelId}" has the unknown provider prefix "${prefix}/".${didYouMean(`${prefix}/`, prefixes)}`;
  throw new UserError(
    `${problem} Start it with one of ${prefixes.join(", ")}. ` +
      "For any OpenAI-compatible server, write openai/NAME and set OPENAI_API_BASE.",
  );
}
