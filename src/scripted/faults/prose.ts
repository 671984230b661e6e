import { basename } from "node:path";
import { isBlank } from "../change.js";
import { definitionsOf } from "../definitions.js";
import { piecesOf, proseDraft } from "../draft.js";
import { writeDraft, writePieces } from "../write.js";
import { AIDER, EVERY, type Fault, retouched, type Wording } from "./fault.js";

export const FILE_MENTION: Fault = {
  name: "file-mention",
  formats: AIDER,
  wordings: {
    "path-in-backticks": mentioning((path) => ({ closing: `Nothing needs to change in \`${path}\`.` })),
    "name-alone": mentioning((path) => ({ closing: `You may also want to look at ${basename(path)}.` })),
    "in-the-opening": mentioning((path) => ({ opening: `This follows the style of **${path}**, as you will see.` })),
  },
};

export const ASIDE: Fault = {
  name: "aside",
  cause: "example-code",
  formats: EVERY,
  wordings: {
    "misleading-words": (draft, { chat }) => {
      const names = draft.changes.flatMap(({ before }) => definitionsOf(before).map(({ name }) => name));
      const opening = `I replaced the old code and removed what was unused, so ${names.join(", ")} now give the right result:`;
      return chat.bareFile || names.length === 0 ? undefined : { ...draft, opening };
    },
    "shell-command": closingWith("Run the tests with:", "bash", ["make test"]),
    "sample-output": closingWith("The tests should now print:", "", ["12 passed, 0 failed"]),
    "usage-example": (draft, setting) => {
      const python = draft.changes.some(({ path }) => path.endsWith(".py"));
      const example = python ? ["result = run(example)", "print(result)"] : ["console.log(run(example)); // 42"];
      return closingWith("For example:", python ? "python" : "javascript", example)(draft, setting);
    },
    "quotes-the-old-code": (draft, { chat }) => {
      const [piece] = piecesOf(draft.changes, "diff", chat, 1);
      const old = piece?.change.before.slice(piece.home.from, piece.home.to).slice(0, 4) ?? [];
      if (!piece || chat.bareFile || old.every(isBlank) || piece.change.before.length < 12) return undefined;
      const quotation = [piece.fence.open + piece.language, ...old, piece.fence.close].join("\n");
      return { ...draft, opening: `The trouble starts here:\n\n${quotation}\n\n${draft.opening}` };
    },
  },
};

export const REASONING: Fault = {
  name: "draft-in-reasoning",
  cause: "reasoning",
  formats: EVERY,
  wordings: {
    "another-solution": thinking("<think>\n", "</think>", "rival"),
    "the-same-solution": thinking("<think>\n", "</think>", "same"),
    "in-a-thinking-tag": thinking("<thinking>\n", "</thinking>", "rival"),
    "without-the-opening-tag": thinking("", "</think>", "rival"),
    "in-square-brackets": thinking("[THINK]", "[/THINK]", "rival"),
    "in-a-channel": thinking(
      "<|channel|>analysis<|message|>",
      "<|end|><|start|>assistant<|channel|>final<|message|>",
      "rival",
    ),
  },
};

export const CUT_OFF: Fault = {
  name: "cut-off",
  formats: EVERY,
  wordings: {
    early: cutAt(0.15),
    halfway: cutAt(0.5),
    late: cutAt(0.85),
    "while-reasoning": (draft, setting) => {
      const thought = retouched(draft, (text) => `<think>\nLet me try this.\n\n${text}`);
      return cutAt(0.7)(thought, setting);
    },
  },
};

export const NO_CODE: Fault = {
  name: "no-code",
  formats: EVERY,
  wordings: {
    question: () => proseDraft("Should the old behaviour stay for existing callers? Tell me, and I will go on."),
    "claims-to-be-done": () => proseDraft("I have made all the changes. The code now follows the specification."),
    advice: () =>
      proseDraft("To do this:\n\n1. Check the input with `if`.\n2. Return early.\n3. Add a test.\n\n- Keep it small."),
    "shell-command": () => proseDraft("Please run this first, and tell me what it prints:\n\n```bash\nmake test\n```"),
  },
};

function mentioning(write: (path: string) => { opening: string } | { closing: string }): Wording {
  return (draft, { chat, random }) => {
    const names = chat.outside.filter((path) => /^\w[\w.-]*\.\w+$/.test(basename(path)));
    return names.length > 0 ? { ...draft, ...write(random.pick(names)) } : undefined;
  };
}

function closingWith(sentence: string, language: string, lines: string[]): Wording {
  return (draft, { chat }) => {
    const leftOpen = draft.pieces.at(-1)?.fence.close === "";
    if (chat.bareFile || leftOpen) return undefined;
    return { ...draft, closing: [sentence, "", `\`\`\`${language}`, ...lines, "```"].join("\n") };
  };
}

function thinking(open: string, close: string, solution: "rival" | "same"): Wording {
  return (draft, { chat, rival }) => {
    const pieces = piecesOf(solution === "rival" ? rival : draft.changes, chat.format, chat, 2);
    if (pieces.length === 0) return undefined;
    const thought = ["Let me try a first version.", ...writePieces(pieces), "I should check that once more."];
    return retouched(draft, (text) => `${open}${thought.join("\n\n")}\n${close}\n\n${text}`);
  };
}

function cutAt(share: number): Wording {
  return (draft) => {
    const kept = [...writeDraft(draft)];
    const text = kept.slice(0, Math.ceil(kept.length * share)).join("");
    return { ...retouched(draft, () => text), finish: "length" };
  };
}
