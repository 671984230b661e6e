export interface Marker {
  role: "open" | "divider" | "close";
  /** Written as Aider accepts it. */
  wellFormed: boolean;
  /** It might as well be content, so it counts only where a marker is missing. */
  weak: boolean;
  /** What else stands on an opening marker's line: perhaps a file's name. */
  remark: string;
}

const OPEN = /^(.*?)(?:<{2,}|(?<=^\s*)[>=-]{3,})[ \t]*(?:SEARCH|ORIGINAL|FIND)\b[ \t:>*`=<-]*(.*)$/i;
const CLOSE = /^[\s*`>]*?(?:>{2,}|<{3,}|={3,}|-{3,}|\+{3,})[ \t]*(?:REPLACED?|UPDATED)\b[\s:<>=*`-]*(?:<\/\w+>)?$/i;
const WELL_FORMED = /^(?:<{5,9} SEARCH>?|={5,9}|>{5,9} REPLACE)$/;
const MAX_LENGTH = 300;

/** The part that a line could play in a SEARCH/REPLACE block. */
export function markerOn(line: string): Marker | undefined {
  if (line.length > MAX_LENGTH || !/[<>=]{2}|&[lg]t;|---|\+\+\+|SEARCH|REPLACE/.test(line)) return undefined;
  const text = line.trim().replaceAll("&lt;", "<").replaceAll("&gt;", ">");
  const marker = (role: Marker["role"], weak: boolean, remark = ""): Marker => ({
    role,
    weak,
    remark,
    wellFormed: WELL_FORMED.test(line.trim()),
  });
  const open = OPEN.exec(text);
  if (open) {
    const [, before = "", after = ""] = open;
    const remark = `${before.replace(/^(?:`{3,}\w*|[*`#]+$)/, "")}${after}`.trim();
    // Code and prose that only speak of the marker have more on its line than a name.
    if (/^(?:[\w./\\-]+\.\w+:?)?$/.test(remark)) return marker("open", false, remark);
  }
  if (CLOSE.test(text)) return marker("close", false);
  if (/^={3,}$/.test(text)) return marker("divider", false);
  if (/^(?:<{5,}(?: ?\w+)?|[#*/ ]*SEARCH[:*]*)$/.test(text)) return marker("open", true);
  if (/^(?:>{3,}|>{5,} ?\w+(?: \w+)?|<{5,} ?END|[#*/ ]*REPLACE(?: WITH)?[:*]*)$/.test(text))
    return marker("close", true);
  return /^(?:-{5,}|==|(?:= ){3,}=)$/.test(text) ? marker("divider", true) : undefined;
}
