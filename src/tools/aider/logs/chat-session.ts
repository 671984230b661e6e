import { type Exchange, forwardSlashes, TALKS_ONLY, UNKNOWN } from "./exchange.js";

interface Speaker {
  model: string;
  format: string;
}

const MODEL = /^(Models?|Main model|Editor model): (.+?) with (\S+) edit format/;

/** What one chat's announcements and commands say of who replies next, and of the files in the chat. */
export class Session {
  readonly editable = new Set<string>();
  readonly readOnly = new Set<string>();
  #main: Speaker = { model: UNKNOWN, format: UNKNOWN };
  #editor: Speaker = { model: UNKNOWN, format: UNKNOWN };
  /** The format that `/code` goes back to. */
  #codeFormat = UNKNOWN;
  /** The mode of one message, as in `/ask why?`, and its text, which Aider logs again as the user's. */
  #once: { format: string; message: string } | undefined;
  #editorSpeaks = false;

  constructor(readonly time?: string) {}

  hearUser(text: string): void {
    const [, mode, message] = /^\/(ask|help|context|architect|code)\s+(.+)/.exec(text) ?? [];
    if (mode && message) this.#once = { format: mode === "code" ? this.#codeFormat : mode, message };
    else if (text !== this.#once?.message && !text.startsWith("# Question: ")) this.#once = undefined;
    this.#editorSpeaks = false;
  }

  hearAider(text: string): void {
    const [, role, model, format] = MODEL.exec(text) ?? [];
    if (model && format) {
      if (role === "Editor model") this.#editor = { model, format };
      else this.#announce({ model, format });
    } else if (/^(?:Dropping all files|All files dropped)/.test(text)) {
      this.editable.clear();
      this.readOnly.clear();
    } else this.#trackFile(text);
  }

  /** An architect's reply goes to the editor, unless it only made Aider add a file and ask again. */
  speakerAfter(previous: Exchange | undefined): Speaker {
    this.#editorSpeaks ||= previous?.format === "architect" && previous.outcome !== "file-mention";
    if (this.#editorSpeaks) return this.#editor;
    return { model: this.#main.model, format: this.#once?.format ?? this.#main.format };
  }

  #announce(main: Speaker): void {
    if (main.model !== this.#main.model) {
      this.#codeFormat = UNKNOWN;
      this.#editor = { model: UNKNOWN, format: UNKNOWN };
    }
    if (!TALKS_ONLY.includes(main.format)) this.#codeFormat = main.format;
    this.#main = main;
  }

  #trackFile(text: string): void {
    const readOnly =
      /^(?:Added (.+) to (?:the chat \(read-only\)|read-only files)\.|Converted (.+) to read-only)$/.exec(text);
    const added = /^(?:Added (?!\d+ lines? of output)(.+) to the chat\.?|Applied edit to (.+))$/.exec(text);
    const removed = /^(?:Removed (?:read-only file )?(.+) from the chat|Dropping (.+) from the chat\.)$/.exec(text);
    const [, first, second] = readOnly ?? added ?? removed ?? [];
    const path = forwardSlashes(first ?? second ?? "");
    if (path === "") return;
    this.editable.delete(path);
    this.readOnly.delete(path);
    if (!removed) (readOnly ? this.readOnly : this.editable).add(path);
  }
}
