import { forwardSlashes, type LoggedReply, TALKS_ONLY, UNKNOWN } from "./logged-reply.js";
import { SAYS, SAYS_OF_CHAT } from "./wording.js";

export interface Speaker {
  model: string;
  format: string;
}

/** Who replies in a chat that announces nobody, as the histories of Aider's older benchmark do not. */
export interface Speakers {
  main?: Speaker;
  editor?: Speaker;
}

const NOBODY: Speaker = { model: UNKNOWN, format: UNKNOWN };

/** What one chat's announcements and commands say of who replies next, and of the files in the chat. */
export class ChatSession {
  readonly editable = new Set<string>();
  readonly readOnly = new Set<string>();
  #main: Speaker;
  #editor: Speaker;
  /** The format that `/code` goes back to. */
  #codeFormat = UNKNOWN;
  /** The mode of one message, as in `/ask why?`, and its text, which Aider logs again as the user's. */
  #oneMessage: { format: string; text: string } | undefined;
  #editorSpeaks = false;

  constructor({ main = NOBODY, editor = NOBODY }: Speakers) {
    this.#main = main;
    this.#editor = editor;
  }

  noteUser(firstLine: string): void {
    const [, mode, text] = /^\/(ask|help|context|architect|code)\s+(.+)/.exec(firstLine) ?? [];
    const isRepeat = firstLine === this.#oneMessage?.text || firstLine.startsWith("# Question: ");
    if (mode && text) this.#oneMessage = { format: mode === "code" ? this.#codeFormat : mode, text };
    else if (!isRepeat) this.#oneMessage = undefined;
    this.#editorSpeaks = false;
  }

  noteAider(text: string): void {
    const [, role, model, format] = SAYS.model.exec(text) ?? [];
    if (!model || !format) this.#noteFiles(text);
    else if (role === "Editor model") this.#editor = { model, format };
    else this.#announce({ model, format });
  }

  /** An architect's reply goes to the editor, unless it only made Aider add a file and ask again. */
  speakerAfter(previous: LoggedReply | undefined): Speaker {
    this.#editorSpeaks ||= previous?.format === "architect" && previous.outcome !== "file-mention";
    if (this.#editorSpeaks) return this.#editor;
    return { model: this.#main.model, format: this.#oneMessage?.format ?? this.#main.format };
  }

  #announce(main: Speaker): void {
    if (main.model !== this.#main.model) {
      this.#codeFormat = UNKNOWN;
      this.#editor = NOBODY;
    }
    if (!TALKS_ONLY.includes(main.format)) this.#codeFormat = main.format;
    this.#main = main;
  }

  #noteFiles(text: string): void {
    if (SAYS_OF_CHAT.removedAll.test(text)) {
      this.editable.clear();
      this.readOnly.clear();
      return;
    }
    const readOnly = fileIn(text, SAYS_OF_CHAT.addedReadOnly);
    const editable = fileIn(text, SAYS_OF_CHAT.added) ?? fileIn(text, SAYS.applied);
    const path = readOnly ?? editable ?? fileIn(text, SAYS_OF_CHAT.removed);
    if (path === undefined) return;
    this.editable.delete(path);
    this.readOnly.delete(path);
    if (readOnly) this.readOnly.add(path);
    else if (editable) this.editable.add(path);
  }
}

/** The file that a message names, if it is this message. */
export function fileIn(text: string, message: RegExp): string | undefined {
  const [, ...groups] = message.exec(text) ?? [];
  const path = groups.find((group) => group !== undefined);
  return path && forwardSlashes(path);
}
