/**
 * @param {number} bytes
 * @returns {string}
 */
export function formatBytes(bytes) {
  throw new Error("Not implemented", { cause: { bytes } });
}
