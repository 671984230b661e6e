import { posix } from "node:path";
import type { LoggedReply } from "../../tools/aider/logs/logged-reply.js";

/** Characters of commands, addresses, Markdown and drawn folder trees. */
const NOT_IN_NAMES = /[`"<>|*?:;\u2500-\u257f]/;
const EXTENSION = /\.\w{1,10}$/;
const FLAG = /\s--?\w/;

/** The files that Aider made for a reply from a line that names no file, such as `npm run dev` before a fence. */
export function junkFiles(reply: LoggedReply): string[] {
  return reply.created.filter((path) => isJunk(path, reply));
}

function isJunk(path: string, { message, editable, created }: LoggedReply): boolean {
  // Aider on Windows may give a whole path.
  if (NOT_IN_NAMES.test(path.replace(/^[A-Za-z]:\//, ""))) return true;
  const words = path.split(/\s+/);
  if (words.length === 1) return false;
  if (!EXTENSION.test(path) || FLAG.test(path)) return true;
  // As in `python src/main.py`.
  if ([...editable, ...created].includes(words.at(-1) ?? "")) return true;
  const name = posix.basename(path);
  return /\s/.test(name) && !message.includes(name);
}
