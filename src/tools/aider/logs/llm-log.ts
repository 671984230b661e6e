import { type Exchange, UNKNOWN, withoutReasoning } from "./exchange.js";
import { readFailure } from "./failure.js";
import type { Lines } from "./lines.js";
import { type Message, type Request, readRequest } from "./request.js";

export const LOG_HEADER = /^(TO LLM|LLM RESPONSE) (\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)\s*$/;

const ROLE = /^(SYSTEM|USER|ASSISTANT)(?: |$)/;
const MOST_EARLIER = 3;
/** Several times the largest context of any model. The rest of a section is passed over. */
const LARGEST_SECTION = 20_000_000;

/** The replies in an `--llm-history-file`. It holds no verdicts: a failure shows as the message of the next request. */
export function* readLlmLog(lines: Lines): Generator<Exchange> {
  let request: Request | undefined;
  let held: Exchange | undefined;
  let earlier: Record<string, string>[] = [];
  let isReflection = false;
  for (let line = lines.take(); line !== undefined; line = lines.take()) {
    const [, kind, day, time] = LOG_HEADER.exec(line) ?? [];
    if (!kind) continue;
    const start = lines.number + 1;
    const messages = takeMessages(lines);
    if (kind === "TO LLM") {
      request = readRequest(messages);
      if (!held || request.isContinuation) continue;
      isReflection = hearVerdict(held, request.prompt);
      yield held;
      held = undefined;
      continue;
    }
    const text = messages.flatMap((message) => message.lines).join("\n");
    // A request that the server refused has an empty response.
    if (text.trim() === "") continue;
    if (held && request?.isContinuation) {
      held.reply = `${held.reply.slice(0, -1)}${text}\n`;
      continue;
    }
    if (held) yield held;
    const files = { ...request?.readOnly, ...request?.editable };
    held = {
      line: start,
      time: `${day} ${time}`,
      model: UNKNOWN,
      format: request?.format ?? UNKNOWN,
      reply: withoutReasoning(`${text}\n`),
      isReflection,
      outcome: "none",
      editable: Object.keys(request?.editable ?? {}),
      readOnly: Object.keys(request?.readOnly ?? {}),
      shown: { files, earlier },
    };
    if (!isSame(files, earlier.at(-1))) earlier = [...earlier.slice(1 - MOST_EARLIER), files];
    request = undefined;
  }
  if (held) yield held;
}

/** Whether the prompt is Aider's own answer to the reply. */
function hearVerdict(exchange: Exchange, prompt: readonly string[]): boolean {
  const failure = readFailure(prompt);
  if (failure) Object.assign(exchange, { outcome: "failed", failure });
  else if (prompt[0]?.startsWith("I added these files to the chat")) exchange.outcome = "file-mention";
  return exchange.outcome !== "none";
}

function takeMessages(lines: Lines): Message[] {
  const messages: Message[] = [];
  let current: Message | undefined;
  let size = 0;
  for (let line = lines.peek(); line !== undefined && !LOG_HEADER.test(line); line = lines.peek()) {
    lines.take();
    size += line.length + 16;
    if (size > LARGEST_SECTION) continue;
    const role = ROLE.exec(line)?.[1];
    if (line.trimEnd() === "-------") current = undefined;
    else if (role && role !== current?.role) {
      current = { role, lines: [line.slice(role.length + 1)] };
      messages.push(current);
    } else if (role) current?.lines.push(line.slice(role.length + 1));
    // A message marked for the prompt cache has its role on its first line only.
    else if (line !== "") current?.lines.push(line);
  }
  return messages;
}

function isSame(files: Record<string, string>, others: Record<string, string> = {}): boolean {
  return Object.entries(files).every(([path, text]) => others[path] === text);
}
