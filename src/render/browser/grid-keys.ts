/** The grid is one stop for Tab, and the arrow keys move within it. */
export function moveFocus(event: KeyboardEvent): void {
  const from = event.target;
  // Alt with an arrow is the browser's Back and Forward.
  if (!(from instanceof HTMLButtonElement) || event.altKey || event.metaKey) return;
  const to = destination(event.key, from);
  if (!to) return;
  event.preventDefault();
  for (const stop of from.closest("table")?.querySelectorAll<HTMLElement>('[tabindex="0"]') ?? []) stop.tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
}

function destination(key: string, from: HTMLButtonElement): HTMLButtonElement | undefined {
  const row = from.closest("tr");
  const inRow = buttonsIn(row);
  switch (key) {
    case "ArrowLeft":
      return inRow[inRow.indexOf(from) - 1];
    case "ArrowRight":
      return inRow[inRow.indexOf(from) + 1];
    case "ArrowUp":
      return nearest(from, buttonsIn(row?.previousElementSibling));
    case "ArrowDown":
      return nearest(from, buttonsIn(row?.nextElementSibling));
    case "Home":
      return inRow[0];
    case "End":
      return inRow.at(-1);
    default:
      return undefined;
  }
}

function buttonsIn(row: Element | null | undefined): HTMLButtonElement[] {
  return [...(row?.querySelectorAll("button") ?? [])];
}

function nearest(from: Element, buttons: HTMLButtonElement[]): HTMLButtonElement | undefined {
  const distance = (to: Element): number => Math.abs(to.getBoundingClientRect().x - from.getBoundingClientRect().x);
  return buttons.sort((a, b) => distance(a) - distance(b))[0];
}
