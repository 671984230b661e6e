export const FILTER_NAMES = ["model", "arm", "prompt", "show", "blame", "cause", "search"] as const;

const FIELDS = [...FILTER_NAMES, "page", "trial", "view"] as const;

/** The page's state, as it stands after the `#`. */
export type Address = Partial<Record<(typeof FIELDS)[number], string>>;

let draw: (address: Address) => void = () => {};

/** Calls `listener` now, and whenever the address changes. */
export function watchAddress(listener: (address: Address) => void): void {
  draw = listener;
  addEventListener("popstate", arrive);
  arrive();
}

export function currentAddress(): Address {
  return parseAddress(location.hash);
}

export function parseAddress(hash: string): Address {
  const given = new URLSearchParams(hash.slice(1));
  return Object.fromEntries(FIELDS.filter((field) => given.get(field)).map((field) => [field, given.get(field)]));
}

/** Goes to a new entry of the history. */
export function goTo(address: Address): void {
  if (urlOf(address) !== urlOf(currentAddress())) history.pushState(OWN_ENTRY, "", urlOf(address));
  draw(currentAddress());
}

/** Changes the current entry, so that Back passes over the change. */
export function amend(address: Address): void {
  history.replaceState(OWN_ENTRY, "", urlOf(address));
  draw(currentAddress());
}

/** Marks the entries that this page made. Below each one with an open trial is an entry without. */
const OWN_ENTRY = { own: true };

/** A link from outside to a trial gets an entry without the trial below it, so that Back closes that one too. */
function arrive(): void {
  const address = currentAddress();
  if (address.trial && !history.state?.own) {
    history.replaceState(OWN_ENTRY, "", urlOf({ ...address, trial: undefined, view: undefined }));
    history.pushState(OWN_ENTRY, "", urlOf(address));
  }
  draw(address);
}

function urlOf(address: Address): string {
  const fields = new URLSearchParams();
  for (const field of FIELDS) {
    if (address[field]) fields.set(field, address[field]);
  }
  return location.pathname + location.search + (fields.size > 0 ? `#${fields}` : "");
}
