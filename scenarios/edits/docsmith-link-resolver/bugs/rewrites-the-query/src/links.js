export function isExternal(href) {
  return /^([a-z][a-z0-9+.-]*:|\/\/)/i.test(href);
}

/** Turns a link to a page's source into a link to its output. */
export function rewriteLink(href, extension) {
  if (isExternal(href)) return href;
  return href.replace(/^(.*)\.md(?=[?#]|$)/, (_, stem) => stem + extension);
}
