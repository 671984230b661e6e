// The pieces of a chat history, laid out as Aider writes them. The tests that drive real Aider show that it does.

export function said(...lines: string[]): string {
  return lines.map((line) => `> ${line}  \n`).join("");
}

export function typed(text: string): string {
  return `\n#### ${text.split("\n").join("  \n#### ")}  \n`;
}

/** A reply and the count of its tokens. */
export function replied(text: string): string {
  return `\n${text.trim()}\n\n${said("Tokens: 2.0k sent, 100 received.")}`;
}

export function chatStart(time = "2025-01-01 10:00:00", ...announcements: string[]): string {
  return `\n# aider chat started at ${time}\n\n${said(...announcements)}`;
}

export function announced(format = "diff", time?: string): string {
  return chatStart(time, "Aider v0.86.2", `Model: openai/scripted with ${format} edit format`, "Repo-map: disabled");
}

export function refused(reason: string): string {
  return said("The LLM did not conform to the edit format.", "https://example.invalid/help", reason);
}

export interface Block {
  path: string;
  search: string;
  replace: string;
}

export function blockText({ path, search, replace }: Block): string {
  return `${path}\n\`\`\`\n<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n\`\`\`\n`;
}

/** Aider's report on blocks that did not match. */
export function unmatched(blocks: Block[], othersApplied = 0): string {
  const sections = blocks.map(
    ({ path, search, replace }) =>
      `\n## SearchReplaceNoExactMatch: This SEARCH block failed to exactly match lines in ${path}\n<<<<<<< SEARCH\n${search}=======\n${replace}>>>>>>> REPLACE\n\n`,
  );
  const advice = "The SEARCH section must exactly match an existing block of lines including all white space";
  const others = `\n\n# The other ${othersApplied} SEARCH/REPLACE blocks were applied successfully.\nDo not send them again.\nSend only the others.`;
  const heading = `# ${blocks.length} SEARCH/REPLACE blocks failed to match!\n`;
  return refused(`${heading}${sections.join("")}${advice}${othersApplied > 0 ? others : ""}`);
}

/** What Aider's benchmark appends after a try. */
export function testOutput(text: string): string {
  return `\`\`\`\n${text}\n\`\`\``;
}
