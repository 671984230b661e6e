import { EDIT_FORMATS, type EditFormat } from "../../../schema/vocabulary.js";

/** Aider's messages, from version 0.35 on. Each pattern is for one line, without the history's quotation mark. */
export const SAYS = {
  banner: /^(?:Aider v\d|Git repo: |Repo-map: |Use \/help )/,
  /** The role, the model and the edit format. Some versions put a symbol before the format. */
  model: /^(Models?|Main model|Editor model): (.+?) with (?:\S+ )?(\S+) edit format/,
  tokens: /^Tokens: ([\d.,]+[kM]?) sent,(?:.* )?([\d.,]+[kM]?) received/,
  /** Old versions print this before the reply. */
  oldTokens: /^(\d+) prompt tokens, (\d+) completion tokens/,
  tokenLimit: /^Model .* has hit a token limit!|^The chat session is larger than the context window/,
  emptyReply: /^Empty response received from LLM/,
  clientError: /^litellm\.\w+Error/,
  interrupted: /^\^C (?:again to exit|KeyboardInterrupt)/,

  applied: /^Applied edit to (.+)/,
  /** `patchbench aider` says this through Aider. */
  repaired: /^patchbench repaired the edit to /,
  dryRun: /^Did not apply edit to .* \(--dry-run\)/,
  skipped: /^Skipping edits to (.+?)(?: that matches gitignore spec\.)?$/,
  unwritable: /^Unable to (?:create|write)/,
  notConforming: /^(?:The LLM did not conform to the edit format\.|Malformed response #\d+, \w+\.+)$/,
  exception: /^(?:Exception while updating files|Update exception #\d)/,
  outOfRetries: /^Only \d+ reflections allowed/,

  committing: /^Committing .* before applying edits\./,
  commit: /^Commit ([0-9a-f]{7,40})(?: |$)/,
  /** The commit that `/undo` went back to. */
  undone: /^Now at: +([0-9a-f]{7,40})(?: |$)/,

  question:
    /^(?:Add .* to the chat|Create new file.*|Allow (?:edits to|creation of) .*|Attempt to fix \w+ errors|Edit the files|Run shell commands?)\? /,
  agreedToAddFile:
    /^Add (?:these files|file|(?!URL|https?:|command output|the output|[\d.]+k? tokens)\S+) to the chat\?.* (?:y|yes|a|all)$/i,
  /** Old versions name the file in the question, and new ones in the line before it. */
  createFile: /^(?:Create new file|Allow creation of new file (.+))\? /,
} as const;

/** What Aider says of the files in the chat. The first group that matched is the file's name. */
export const SAYS_OF_CHAT = {
  addedReadOnly: /^(?:Added (.+) to (?:the chat \(read-only\)|read-only files)\.|Converted (.+) to read-only)$/,
  added: /^Added (?!\d+ lines? of output)(.+) to the chat\.?$/,
  removed: /^(?:Removed (?:read-only file )?(.+) from the chat|Dropping (.+) from the chat\.)$/,
  removedAll: /^(?:Dropping all files|All files dropped)/,
} as const;

const ANY_MESSAGE = Object.values(SAYS);

/** Whether a line is one of the messages above, which nobody but Aider says. */
export function isKnownMessage(text: string): boolean {
  return ANY_MESSAGE.some((pattern) => pattern.test(text));
}

/** The edit format with one of Aider's names. A mode such as `ask` is none. */
export function editFormatNamed(name: string | undefined): EditFormat | undefined {
  return EDIT_FORMATS.find((format) => format === name && format !== "raw");
}
