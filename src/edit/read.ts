import { languageOf } from "../syntax/languages.js";
import { loadSyntax } from "../syntax/parser.js";
import { analyzeReply } from "./analyze.js";
import type { ReplyAnalysis, ReplyContext } from "./types.js";

/** `analyzeReply`, with a grammar loaded only if the reply turns out to need it. Most replies need none. */
export async function readReply(context: ReplyContext): Promise<ReplyAnalysis> {
  const needed = new Set<string>();
  for (;;) {
    const known = needed.size;
    const syntax = await loadSyntax(needed);
    const analysis = analyzeReply(context, {
      ...syntax,
      outline(path, text) {
        const outline = syntax.outline(path, text);
        if (!outline && languageOf(path)) needed.add(path);
        return outline;
      },
    });
    if (needed.size === known) return analysis;
  }
}
