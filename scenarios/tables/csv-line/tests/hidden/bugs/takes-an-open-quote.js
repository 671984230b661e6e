export function parseCsvLine(line) {
  if (typeof line !== "string") throw new TypeError("not a string");
  const fields = [];
  let at = 0;
  while (at <= line.length) {
    let field = "";
    if (line[at] === '"') {
      for (at += 1; line[at] !== '"' || line[at + 1] === '"'; at += 1) {
        if (at >= line.length) break;
        if (line[at] === '"') at += 1;
        field += line[at];
      }
      at += 1;
      if (at < line.length && line[at] !== ",") throw new SyntaxError("text after a quote");
    } else {
      for (; at < line.length && line[at] !== ","; at += 1) field += line[at];
    }
    fields.push(field);
    at += 1;
  }
  return fields;
}
