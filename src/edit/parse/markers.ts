export interface Marker {
  role: "open" | "divider" | "close";
  /** Written as Aider accepts it. */
  wellFormed: boolean;
  /** It might as well be content, so it counts only where a marker is missing. */
  weak: boolean;
  /** A file's name on an opening marker's line. */
  name?: string;
}

const WELL_FORMED = /^(?:<{5,9} SEARCH>?|={5,9}|>{5,9} REPLACE)$/;
/** Code and prose that only speak of the marker have more on its line than a name. */
const OPEN =
  /^(?:`{3,}\w*|[*`#]+)?\s*(?:([\w./\\-]+\.\w+):?\s*)?(?:<{2,}|[>=-]{3,})\s*(?:SEARCH|ORIGINAL|FIND|OLD)\b[\s:>*`=<-]*([\w./\\-]+\.\w+)?$/i;
const CLOSE = /^[\s*`>]*?(?:>{2,}|<{3,}|={3,}|-{3,}|\+{3,})\s*(?:REPLACED?(?: WITH)?|UPDATED|NEW)\b[\s:<>=*`-]*$/i;
const WEAK_OPEN = /^(?:<{5,}(?: ?\w+)?|[#*/ ]*SEARCH[:*]*)$/;
const WEAK_CLOSE = /^(?:>{3,}|>{5,} ?\w+(?: \w+)?|<{5,} ?END|[#*/ ]*REPLACE(?: WITH)?[:*]*)$/;
const WEAK_DIVIDER = /^(?:-{5,}|==|(?:= ){3,}=|={7}\S{1,12}|(?:#|\/\/) ?={7})$/;
/** After a marker: a stray token in another script, a remark in brackets, or line numbers. */
const AFTERTHOUGHT =
  /(?<=[=A-Z]) ?[^\0-\x7f]{1,4}$|(?<=SEARCH|REPLACE):? ?(?:\(.*\)|\[.*\]|@?(?:lines? |L)?\d[\d ,:-]*)$/;
/** The sign of a comment before a run of angles, or a space within it. */
const IN_ANGLES = /^(?:#|\/\/) ?(?=[<>]{5})|(?<=[<>]) (?=[<>])/g;
const MAX_LENGTH = 300;

/** The part that a line could play in a SEARCH/REPLACE block. */
export function markerOn(line: string): Marker | undefined {
  if (line.length > MAX_LENGTH || !/[<>=]{2}|&[lg]t;|---|\+\+\+|SEARCH|REPLACE/.test(line)) return undefined;
  const wellFormed = WELL_FORMED.test(line.trim());
  const text = line
    .trim()
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replace(AFTERTHOUGHT, "")
    .replace(IN_ANGLES, "");
  const open = OPEN.exec(text);
  if (open) return { role: "open", wellFormed, weak: false, name: open[1] ?? open[2] };
  if (CLOSE.test(text)) return { role: "close", wellFormed, weak: false };
  if (/^={3,}$/.test(text)) return { role: "divider", wellFormed, weak: false };
  if (WEAK_OPEN.test(text)) return { role: "open", wellFormed, weak: true };
  if (WEAK_CLOSE.test(text)) return { role: "close", wellFormed, weak: true };
  return WEAK_DIVIDER.test(text) ? { role: "divider", wellFormed, weak: true } : undefined;
}

/** Whether a line opens a block as Aider reads it. */
export function opensBlock(line: string): boolean {
  const marker = markerOn(line);
  return marker?.role === "open" && marker.wellFormed;
}
