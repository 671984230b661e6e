import { unescape as decodePercents } from "node:querystring";
import { readReply } from "../protocols/read-reply.js";
import { writeReply } from "../protocols/write-reply.js";
import type { Chat, EncodedReply } from "../types.js";
import type { Access } from "./access.js";
import type { PreparedRequest } from "./litellm.js";

const MARK = "[redacted]";
const LONGEST_QUOTE = 400;
const SHORTEST_SECRET = 4;

/** The parts of an address's path that are known to be no token. Any other part may be one. */
const PLAIN_PATH = /^(|v\d+(beta\d*|alpha\d*)?|api|beta|openai|anthropic|ollama|inference|engines|projects|locations)$/;
const PLAIN_QUERY = /^(api-version|alt)$/;

/**
 * Every secret of an address and key, in each spelling that a server may echo, the longest first. `request` adds those
 * that litellm found by itself.
 */
export function secretsOf(access: Access, modelId: string, request?: PreparedRequest): string[] {
  const { base, key, credentials, query = "" } = access;
  const [user, ...password] = credentials?.split(":") ?? [];
  const queries = [query, request ? new URL(request.url).search : ""];
  const parameters = queries.flatMap((text) => [...new URLSearchParams(text)]);
  const keyHeaders = Object.entries(request?.headers ?? {}).filter(([name]) => /authorization|key|token/i.test(name));
  const secrets = [
    key,
    credentials,
    credentials && Buffer.from(credentials).toString("base64"),
    user,
    password.join(":"),
    ...(base ? pathOf(base).filter((part) => mayBeToken(part, modelId)) : []).flatMap((part) => [
      part,
      decodePercents(part),
    ]),
    ...parameters.filter(([name]) => !PLAIN_QUERY.test(name)).map(([name, value]) => value || name),
    ...keyHeaders.map(([, value]) => value.replace(/^Bearer /, "")),
  ];
  const spellings = secrets.flatMap((secret) => {
    if (secret === undefined || secret.length < SHORTEST_SECRET) return [];
    const escaped = JSON.stringify(secret).slice(1, -1);
    return [secret, encodeURIComponent(secret), escaped, escaped.replaceAll("/", "\\/")];
  });
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

/** An address fit for a message: `http://host/TOKEN/v1` is shown as `http://host/[redacted]/v1`. */
export function shownAddress(base: string, modelId: string): string {
  const path = pathOf(base).map((part) => (mayBeToken(part, modelId) ? MARK : part));
  return new URL(base).origin + path.join("/").replace(/\/$/, "");
}

/** A server's words, fit for a message: one short line with no secret and no control character. */
export function quote(text: string, secrets: string[]): string {
  // Providers echo a refused key with its middle starred out.
  const hidden = hide(text, secrets)
    .slice(0, 4 * LONGEST_QUOTE)
    .replace(/[\w-]{3,64}\*{3,}[\w-]*/g, MARK);
  const line = hidden.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
}

/** A complete response without the secrets. One that holds none keeps its bytes. */
export function withoutSecrets(
  response: EncodedReply,
  all: string[],
  chat: Pick<Chat, "model" | "stream">,
): EncodedReply {
  const secrets = all.filter((secret) => response.status !== 200 || !mayBeCode(secret));
  if (secrets.length === 0) return response;
  const reply = readReply(response);
  // A stream may spell a secret out over several pieces, so the reply is searched as well as the bytes.
  const texts = [response.body.toString(), reply.text, reply.reasoning, reply.servedModel ?? ""];
  if (!secrets.some((secret) => texts.some((text) => text.includes(secret)))) {
    return { ...response, contentType: hide(response.contentType, secrets) };
  }
  return writeReply(chat, {
    ...reply,
    text: hide(reply.text, secrets),
    reasoning: hide(reply.reasoning, secrets),
    servedModel: reply.servedModel && hide(reply.servedModel, secrets),
  });
}

function pathOf(base: string): string[] {
  return new URL(base).pathname.split("/");
}

/** Some gateways have the model's name in their path, and every run shows that name. */
function mayBeToken(part: string, modelId: string): boolean {
  return !PLAIN_PATH.test(part) && !modelId.split("/").includes(part);
}

/** Local servers are given keys such as `test` or `ollama`. To strike those from a reply would change the model's code. */
function mayBeCode(secret: string): boolean {
  const mixesLettersAndDigits = secret.length >= 8 && /\d/.test(secret) && /[a-z]/i.test(secret);
  return secret.length < 16 && !/^sk-.{4}/.test(secret) && !mixesLettersAndDigits;
}

function hide(text: string, secrets: string[]): string {
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, MARK), text);
}
