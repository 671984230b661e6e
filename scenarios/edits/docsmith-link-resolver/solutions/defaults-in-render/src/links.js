export const isExternal = (href) => href.startsWith("//") || /^[A-Za-z][A-Za-z\d+.-]*:/.test(href);

export function rewriteLink(href, extension) {
  const [path] = href.split(/[?#]/);
  if (isExternal(href) || !path.endsWith(".md")) return href;
  return path.slice(0, -3) + extension + href.slice(path.length);
}
