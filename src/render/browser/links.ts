import { currentAddress, goTo, parseAddress } from "./address.js";

/** Follows the page's own links: to a section, to a trial, or to the trials that a count stands for. */
export function startLinks(): void {
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a");
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!link || opensElsewhere) return;
    event.preventDefault();
    const address = parseAddress(link.hash);
    // A section's link leaves the address alone, since that holds the filters.
    if (link.dataset.section) scrollToSection(link.dataset.section);
    else if (address.trial) goTo({ ...currentAddress(), ...address });
    else {
      goTo(address);
      scrollToSection("trials");
      document.querySelector<HTMLElement>("#grid .mark")?.focus({ preventScroll: true });
    }
  });
  // A link from outside that sets filters is meant to show their trials. After a reload the browser restores the place.
  if (Object.keys(currentAddress()).length > 0 && !history.state) scrollToSection("trials");
}

function scrollToSection(id: string): void {
  document.getElementById(id)?.scrollIntoView();
}
