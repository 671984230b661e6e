import { type Markup, markup } from "../markup.js";
import { type Cell, type Part, type Table, textOf, toneOf } from "../parts.js";
import { addressOf, countLink } from "./links.js";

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

/** Nothing where there are no parts. */
export function card(parts: readonly Part[]): Markup | undefined {
  return parts.length > 0 ? markup`<div class="card">${parts.map(partMarkup)}</div>` : undefined;
}

export function cellContent(cell: Cell): Markup {
  if (typeof cell === "string") return markup`${cell}`;
  if (cell.trials) return countLink(Number(cell.text), cell.trials, cell.tone);
  if (cell.trial) return markup`<a href="${addressOf({ trial: cell.trial })}">${cell.text}</a>`;
  return markup`<span class="${toneOf(cell)}">${cell.text}</span>`;
}

function table({ header, rows, align = "" }: Table): Markup {
  const alignment = (column: number): string => (align[column] === "r" ? "right" : "");
  const cell = (content: Cell, column: number): Markup =>
    markup`<td class="${alignment(column)} ${textOf(content).startsWith(" ") && "indented"}">${cellContent(content)}</td>`;
  const row = (cells: Cell[] | string): Markup =>
    typeof cells === "string"
      ? markup`<tr><th colspan="${header.length}" class="span">${cells}</th></tr>`
      : markup`<tr>${header.map((_, column) => cell(cells[column] ?? "", column))}</tr>`;
  const heads = header.map((text, column) => markup`<th scope="col" class="${alignment(column)}">${text}</th>`);
  return markup`<div class="scroll"><table>
${header.some(Boolean) && markup`<thead><tr>${heads}</tr></thead>`}
<tbody>${rows.map(row)}</tbody></table></div>`;
}
