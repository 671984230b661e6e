import { type Markup, markup } from "../markup.js";
import { type Cell, type Part, type Table, textOf } from "../parts.js";

export function partMarkup(part: Part): Markup {
  switch (part.kind) {
    case "heading":
      return markup`<h3>${part.text}</h3>`;
    case "note":
      return markup`<p class="note" role="note">${part.text}</p>`;
    case "text":
      return markup`<p class="${part.tone}">${part.text}</p>`;
    case "code":
      return markup`<pre>${part.text}</pre>`;
    case "table":
      return table(part);
  }
}

function table({ header, rows, align = "" }: Table): Markup {
  const side = (column: number): string => (align[column] === "r" ? "right" : "");
  const cell = (content: Cell, column: number): Markup => {
    const text = textOf(content);
    const tone = typeof content === "string" ? "" : content.tone;
    return markup`<td class="${side(column)} ${tone} ${text.startsWith(" ") && "indented"}">${text}</td>`;
  };
  const row = (cells: Cell[] | string): Markup =>
    typeof cells === "string"
      ? markup`<tr><th colspan="${header.length}" class="span">${cells}</th></tr>`
      : markup`<tr>${header.map((_, column) => cell(cells[column] ?? "", column))}</tr>`;
  return markup`<div class="scroll"><table>
<thead><tr>${header.map((text, column) => markup`<th scope="col" class="${side(column)}">${text}</th>`)}</tr></thead>
<tbody>${rows.map(row)}</tbody></table></div>`;
}
