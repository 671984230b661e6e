import { isUtf8 } from "node:buffer";
import { createReadStream, statSync } from "node:fs";
import { UserError } from "../../base/errors.js";
import { decodeText } from "../../base/text.js";
import { LIMITS } from "../../edit/limits.js";

/** No character takes more than four bytes. */
const MOST_BYTES = 4 * LIMITS.replyCharacters;

/** A reply as the model wrote it, however it was saved. `-` is standard input. */
export async function readSavedReply(path: string): Promise<string> {
  const name = path === "-" ? "Standard input" : path;
  if (path !== "-") {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) throw new UserError(`${path} ${stats ? "is a folder" : "does not exist"}.`);
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_BYTES) {
      const limit = LIMITS.replyCharacters.toLocaleString("en-US");
      throw new UserError(`${name} is too large for a reply: the limit is ${limit} characters.`);
    }
  }
  const text = validText(Buffer.concat(chunks), name).replace(/^\ufeff+/, "");
  if (text.trim() === "") throw new UserError(`${name} is empty. It should hold a model's reply.`);
  if (/^\s*(?:# aider chat started at |TO LLM )\d{4}-/.test(text)) {
    throw new UserError(`This is one of Aider's logs, not one reply. Try: patchbench explain --last --history ${path}`);
  }
  // A carriage return on only some lines is the model's own, and may be why the edit failed.
  const wasConverted = !/(?<!\r)\n(?!$)/.test(text);
  return wasConverted ? text.replace(/\r+\n|\r/g, "\n") : text;
}

function validText(bytes: Buffer, name: string): string {
  const text = decodeText(bytes);
  // A guess at another encoding would put wrong characters in the extracted code.
  const isValid = isUtf8(bytes) || !text.includes("\ufffd");
  if (isValid && !text.includes("\0")) return text;
  const line = text.split("\n").findIndex((one) => one.includes("\ufffd") || one.includes("\0")) + 1;
  throw new UserError(`${name}, line ${line}: this is not UTF-8 text. Save the reply as UTF-8.`);
}
