import { stripVTControlCharacters } from "node:util";
import { shorten } from "../../../base/plain-text.js";
import { isInvisible, nameCharacter } from "../../../edit/characters.js";

/** A failed test's message, with the names of characters that would otherwise look right. */
export function describeFailure(written: string, expected?: unknown, actual?: unknown): string {
  // XML cannot hold the escape character, so pytest spells it out.
  const message = stripVTControlCharacters(written).replace(/#x1B\[[\d;]*m/g, "");
  if (typeof expected !== "string" || typeof actual !== "string" || expected === actual) {
    const unseen = [...new Set(message)].filter((character) => character > "~" && isInvisible(character));
    const names = unseen.length > 0 ? `\nThis holds ${unseen.slice(0, 5).map(nameCharacter).join(", ")}.` : "";
    return shorten(message.trim(), 600) + names;
  }
  const wanted = [...expected];
  const got = [...actual];
  let at = 0;
  while (wanted[at] === got[at]) at += 1;
  const name = (character: string | undefined): string =>
    character === undefined ? "the end" : nameCharacter(character);
  return [
    `expected ${shorten(JSON.stringify(expected), 300)}`,
    `got      ${shorten(JSON.stringify(actual), 300)}`,
    `Character ${at + 1} should be ${name(wanted[at])}, and is ${name(got[at])}.`,
  ].join("\n");
}
