import { readFailure } from "./failure.js";
import type { Lines } from "./lines.js";
import { type LlmMessage, type LlmRequest, readRequest } from "./llm-request.js";
import { type LoggedReply, splitLoggedText, UNKNOWN } from "./logged-reply.js";

export const LOG_HEADER = /^(TO LLM|LLM RESPONSE) (\d{4}-\d\d-\d\d)T(\d\d:\d\d:\d\d)\s*$/;

const ROLE = /^(SYSTEM|USER|ASSISTANT)(?: |$)/;
const MOST_EARLIER = 3;
/** Several times the largest context of any model. The rest of a section is passed over. */
const LARGEST_SECTION = 20_000_000;

/** The replies in an `--llm-history-file`. It holds no verdicts: a failure shows as the message of the next request. */
export function* readLlmLog(lines: Lines): Generator<LoggedReply> {
  let request: LlmRequest | undefined;
  /** The last reply, until the next request shows what became of it. */
  let held: LoggedReply | undefined;
  let earlier: Record<string, string>[] = [];
  let isReflection = false;
  let message = "";
  for (let line = lines.take(); line !== undefined; line = lines.take()) {
    const [, kind, day, time] = LOG_HEADER.exec(line) ?? [];
    if (!kind) continue;
    const start = lines.number + 1;
    const messages = takeMessages(lines);
    if (kind === "TO LLM") {
      request = readRequest(messages);
      if (request.isContinuation) continue;
      if (held) {
        isReflection = noteOutcome(held, request.prompt);
        yield held;
        held = undefined;
      }
      if (!isReflection) message = request.prompt.join("\n").trim();
      continue;
    }
    const text = messages.flatMap((each) => each.lines).join("\n");
    // A request that the server refused has an empty response.
    if (text.trim() === "") continue;
    if (held && request?.isContinuation) {
      held.text = `${held.text.slice(0, -1)}${text}\n`;
      continue;
    }
    if (held) yield held;
    const files = { ...request?.readOnly, ...request?.editable };
    held = {
      line: start,
      time: `${day} ${time}`,
      model: UNKNOWN,
      format: request?.format ?? UNKNOWN,
      ...splitLoggedText(`${text}\n`),
      message,
      isReflection,
      outcome: "none",
      editable: Object.keys(request?.editable ?? {}),
      readOnly: Object.keys(request?.readOnly ?? {}),
      created: [],
      declined: [],
      shown: { files, earlier },
    };
    if (!isSame(files, earlier.at(-1))) earlier = [...earlier.slice(1 - MOST_EARLIER), files];
    request = undefined;
  }
  if (held) yield held;
}

/** Notes what the next prompt says of a reply. Returns whether that prompt is Aider's own answer to it. */
function noteOutcome(reply: LoggedReply, prompt: readonly string[]): boolean {
  reply.failure = readFailure(prompt);
  if (reply.failure) reply.outcome = "failed";
  else if (prompt[0]?.startsWith("I added these files to the chat")) reply.outcome = "file-mention";
  return reply.outcome !== "none";
}

function takeMessages(lines: Lines): LlmMessage[] {
  const messages: LlmMessage[] = [];
  let current: LlmMessage | undefined;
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
