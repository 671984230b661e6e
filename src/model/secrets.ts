import type { Endpoint } from "./endpoint.js";
import type { Chat, Protocol, WireResponse } from "./types.js";

const MARK = "[redacted]";
const LONGEST_QUOTE = 400;

/** A server's words, fit for a message: one short line with no secret and no control character. */
export function quote(text: string, endpoint: Endpoint): string {
  // Providers echo a refused key with its middle starred out.
  const hidden = hide(text, secretsOf(endpoint))
    .slice(0, 4 * LONGEST_QUOTE)
    .replace(/[\w-]{3,64}\*{3,}[\w-]*/g, MARK);
  const line = hidden.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
}

/** A complete response without the endpoint's secrets. One that holds none keeps its bytes. */
export function withoutSecrets(
  response: WireResponse,
  endpoint: Endpoint,
  protocol: Protocol,
  chat: Chat,
): WireResponse {
  const secrets = secretsOf(endpoint).filter((secret) => response.status !== 200 || !mayBeCode(secret));
  if (secrets.length === 0) return response;
  const reply = protocol.readReply(response);
  const contentType = hide(response.contentType, secrets);
  // A stream may spell a secret out over several pieces, so the reply is searched as well as the bytes.
  const texts = [response.body.toString(), reply.text, reply.reasoning, reply.servedModel ?? ""];
  if (!secrets.some((secret) => texts.some((text) => text.includes(secret)))) return { ...response, contentType };
  const rewritten = protocol.writeReply(chat, {
    ...reply,
    text: hide(reply.text, secrets),
    reasoning: hide(reply.reasoning, secrets),
    servedModel: reply.servedModel && hide(reply.servedModel, secrets),
  });
  return { ...rewritten, ms: response.ms, retries: response.retries };
}

/** Local servers are given keys such as `test` or `ollama`. To strike those from a reply would change the model's code. */
function mayBeCode(secret: string): boolean {
  return (
    secret.length < 16 &&
    !/^sk-.{4}/.test(secret) &&
    !(secret.length >= 8 && /\d/.test(secret) && /[a-z]/i.test(secret))
  );
}

/** Every secret in each spelling that a server may echo, the longest first. */
function secretsOf({ key, credentials, query }: Endpoint): string[] {
  const [user, ...password] = credentials?.split(":") ?? [];
  const inQuery = [...new URLSearchParams(query)].filter(([name]) => /key|token|secret|sig|code|auth|pass/i.test(name));
  const secrets = [
    key,
    credentials,
    credentials && Buffer.from(credentials).toString("base64"),
    password.join(":") || user,
    ...inQuery.map(([, value]) => value),
  ];
  const spellings = secrets.flatMap((secret) => {
    if (secret === undefined || secret.length < 4) return [];
    const escaped = JSON.stringify(secret).slice(1, -1);
    return [secret, encodeURIComponent(secret), escaped, escaped.replaceAll("/", "\\/")];
  });
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

function hide(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MARK), text);
}
