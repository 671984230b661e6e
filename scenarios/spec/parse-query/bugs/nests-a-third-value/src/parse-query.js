/**
 * @param {string} query
 * @returns {object}
 */
export function parseQuery(query) {
  const values = new Map();
  for (const pair of query.replace(/^\?/, "").split("#")[0].split("&")) {
    const [name, ...rest] = pair.split("=");
    if (name === "") continue;
    const key = decode(name);
    const value = rest.length === 0 ? true : decode(rest.join("="));
    values.set(key, values.has(key) ? [values.get(key), value] : value);
  }
  return Object.fromEntries(values);
}

function decode(text) {
  const spaced = text.replaceAll("+", " ");
  try {
    return decodeURIComponent(spaced);
  } catch {
    return spaced;
  }
}
