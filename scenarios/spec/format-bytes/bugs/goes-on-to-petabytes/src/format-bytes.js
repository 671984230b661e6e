const UNITS = ["B", "KB", "MB", "GB", "TB", "PB"];
const STEP = 1024;

/**
 * @param {number} bytes
 * @returns {string}
 */
export function formatBytes(bytes) {
  if (typeof bytes !== "number") throw new TypeError("The size must be a number");
  if (!Number.isInteger(bytes)) throw new RangeError("The size must be a whole number");
  let size = Math.abs(bytes);
  let unit = 0;
  while (toTenths(size) >= STEP && unit < UNITS.length - 1) {
    size /= STEP;
    unit += 1;
  }
  return `${bytes < 0 ? "-" : ""}${toTenths(size)} ${UNITS[unit]}`;
}

function toTenths(size) {
  return Math.round(size * 10) / 10;
}
