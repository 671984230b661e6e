/** Code point, name, and the ASCII that the character passes for. */
const CHARACTERS: readonly (readonly [number, string, string?])[] = [
  [0x00, "NULL"],
  [0x08, "BACKSPACE"],
  [0x09, "CHARACTER TABULATION"],
  [0x0a, "LINE FEED"],
  [0x0b, "LINE TABULATION"],
  [0x0c, "FORM FEED"],
  [0x0d, "CARRIAGE RETURN"],
  [0x1b, "ESCAPE"],
  [0x7f, "DELETE"],
  [0x85, "NEXT LINE", " "],
  [0xa0, "NO-BREAK SPACE", " "],
  [0xab, "LEFT-POINTING DOUBLE ANGLE QUOTATION MARK", '"'],
  [0xad, "SOFT HYPHEN"],
  [0xb4, "ACUTE ACCENT", "'"],
  [0xbb, "RIGHT-POINTING DOUBLE ANGLE QUOTATION MARK", '"'],
  [0xd7, "MULTIPLICATION SIGN", "x"],
  [0x2bc, "MODIFIER LETTER APOSTROPHE", "'"],
  [0x300, "COMBINING GRAVE ACCENT"],
  [0x301, "COMBINING ACUTE ACCENT"],
  [0x302, "COMBINING CIRCUMFLEX ACCENT"],
  [0x303, "COMBINING TILDE"],
  [0x308, "COMBINING DIAERESIS"],
  [0x30a, "COMBINING RING ABOVE"],
  [0x327, "COMBINING CEDILLA"],
  [0x37e, "GREEK QUESTION MARK", ";"],
  [0x3bf, "GREEK SMALL LETTER OMICRON", "o"],
  [0x430, "CYRILLIC SMALL LETTER A", "a"],
  [0x435, "CYRILLIC SMALL LETTER IE", "e"],
  [0x43e, "CYRILLIC SMALL LETTER O", "o"],
  [0x440, "CYRILLIC SMALL LETTER ER", "p"],
  [0x441, "CYRILLIC SMALL LETTER ES", "c"],
  [0x445, "CYRILLIC SMALL LETTER HA", "x"],
  [0x456, "CYRILLIC SMALL LETTER BYELORUSSIAN-UKRAINIAN I", "i"],
  [0x2002, "EN SPACE", " "],
  [0x2003, "EM SPACE", " "],
  [0x2007, "FIGURE SPACE", " "],
  [0x2009, "THIN SPACE", " "],
  [0x200a, "HAIR SPACE", " "],
  [0x200b, "ZERO WIDTH SPACE"],
  [0x200c, "ZERO WIDTH NON-JOINER"],
  [0x200d, "ZERO WIDTH JOINER"],
  [0x200e, "LEFT-TO-RIGHT MARK"],
  [0x200f, "RIGHT-TO-LEFT MARK"],
  [0x2010, "HYPHEN", "-"],
  [0x2011, "NON-BREAKING HYPHEN", "-"],
  [0x2012, "FIGURE DASH", "-"],
  [0x2013, "EN DASH", "-"],
  [0x2014, "EM DASH", "-"],
  [0x2018, "LEFT SINGLE QUOTATION MARK", "'"],
  [0x2019, "RIGHT SINGLE QUOTATION MARK", "'"],
  [0x201a, "SINGLE LOW-9 QUOTATION MARK", "'"],
  [0x201c, "LEFT DOUBLE QUOTATION MARK", '"'],
  [0x201d, "RIGHT DOUBLE QUOTATION MARK", '"'],
  [0x201e, "DOUBLE LOW-9 QUOTATION MARK", '"'],
  [0x2026, "HORIZONTAL ELLIPSIS", "..."],
  [0x2028, "LINE SEPARATOR", " "],
  [0x2029, "PARAGRAPH SEPARATOR", " "],
  [0x202e, "RIGHT-TO-LEFT OVERRIDE"],
  [0x202f, "NARROW NO-BREAK SPACE", " "],
  [0x2032, "PRIME", "'"],
  [0x2060, "WORD JOINER"],
  [0x2192, "RIGHTWARDS ARROW", "->"],
  [0x21d2, "RIGHTWARDS DOUBLE ARROW", "=>"],
  [0x2212, "MINUS SIGN", "-"],
  [0x2260, "NOT EQUAL TO", "!="],
  [0x2264, "LESS-THAN OR EQUAL TO", "<="],
  [0x2265, "GREATER-THAN OR EQUAL TO", ">="],
  [0x3000, "IDEOGRAPHIC SPACE", " "],
  [0xfe0f, "VARIATION SELECTOR-16"],
  [0xfeff, "ZERO WIDTH NO-BREAK SPACE"],
  [0xfffd, "REPLACEMENT CHARACTER"],
];

const ASCII_PUNCTUATION = " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~";
const ASCII_NAMES =
  "SPACE,EXCLAMATION MARK,QUOTATION MARK,NUMBER SIGN,DOLLAR SIGN,PERCENT SIGN,AMPERSAND,APOSTROPHE," +
  "LEFT PARENTHESIS,RIGHT PARENTHESIS,ASTERISK,PLUS SIGN,COMMA,HYPHEN-MINUS,FULL STOP,SOLIDUS,COLON,SEMICOLON," +
  "LESS-THAN SIGN,EQUALS SIGN,GREATER-THAN SIGN,QUESTION MARK,COMMERCIAL AT,LEFT SQUARE BRACKET,REVERSE SOLIDUS," +
  "RIGHT SQUARE BRACKET,CIRCUMFLEX ACCENT,LOW LINE,GRAVE ACCENT,LEFT CURLY BRACKET,VERTICAL LINE," +
  "RIGHT CURLY BRACKET,TILDE";

const NAMES = new Map([
  ...ASCII_NAMES.split(",").map((name, index) => [ASCII_PUNCTUATION.charCodeAt(index), name] as const),
  ...CHARACTERS.map(([code, name]) => [code, name] as const),
]);
const PASSES_FOR = new Map(CHARACTERS.map(([code, , ascii]) => [String.fromCodePoint(code), ascii]));
const UNSEEN = /[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/u;

/** As in `U+00A0 NO-BREAK SPACE`. A character with no name here is shown itself, if it can be seen. */
export function nameCharacter(char: string): string {
  const code = char.codePointAt(0) ?? 0;
  const number = `U+${code.toString(16).toUpperCase().padStart(4, "0")}`;
  const name = NAMES.get(code) ?? (UNSEEN.test(char) ? undefined : `"${String.fromCodePoint(code)}"`);
  return name ? `${number} ${name}` : number;
}

/** Whether a character cannot be seen, or passes for another. A space, a tab and a line feed are ordinary. */
export function isInvisible(char: string): boolean {
  if (char === " " || char === "\t" || char === "\n") return false;
  return UNSEEN.test(char) || PASSES_FOR.has(char) || /[\u0300-\u036f]/.test(char);
}

/** The text as a reader would type it again: look-alikes become ASCII, and what cannot be seen is gone. */
export function foldCharacters(text: string): string {
  if (!/[^\t -~]/.test(text)) return text;
  return text
    .normalize("NFC")
    .replace(
      /[^\t -~]/gu,
      (char) => PASSES_FOR.get(char) ?? (/\p{Z}/u.test(char) ? " " : UNSEEN.test(char) ? "" : char),
    )
    .normalize("NFKC");
}
