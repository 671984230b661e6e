const NBSP = "\u00a0";

const STYLES = {
  en: { group: ",", decimal: ".", percent: "%", wrap: (digits) => `€${digits}` },
  de: { group: ".", decimal: ",", percent: `${NBSP}%`, wrap: (digits) => `${digits}${NBSP}€` },
  fr: { group: NBSP, decimal: ",", percent: `${NBSP}%`, wrap: (digits) => `${digits}${NBSP}€` },
};

export function sum(amounts) {
  return amounts.reduce((total, amount) => total + amount, 0);
}

/** A share of an amount, given in basis points. Half a cent rounds up. */
export function percentOf(cents, basisPoints) {
  return Math.round((cents * basisPoints) / 10000);
}

/** The tax contained in a gross amount. */
export function includedTax(gross, basisPoints) {
  return Math.round((gross * basisPoints) / (10000 + basisPoints));
}

/**
 * Splits `total` in proportion to `weights` without losing a cent.
 * Spare cents go to the largest remainders, and to the earlier weight on a tie.
 */
export function allocate(total, weights) {
  const whole = sum(weights);
  if (whole === 0) return weights.map(() => 0);
  const shares = weights.map((weight) => Math.floor((total * weight) / whole));
  const byRemainder = weights
    .map((weight, index) => ({ index, remainder: (total * weight) % whole }))
    .sort((a, b) => b.remainder - a.remainder || a.index - b.index);
  for (const { index } of byRemainder.slice(0, total - sum(shares))) shares[index] += 1;
  return shares;
}

export function formatMoney(cents, locale = "en") {
  const style = STYLES[locale];
  if (!style) throw new RangeError(`Unknown locale: ${locale}`);
  const digits = String(Math.abs(cents)).padStart(3, "0");
  const euros = digits.slice(0, -2).replace(/\B(?=(\d{3})+$)/g, style.group);
  return (cents < 0 ? "-" : "") + style.wrap(euros + style.decimal + digits.slice(-2));
}

/** A rate in basis points as a percentage, with no more decimals than it needs. */
export function formatRate(basisPoints, locale = "en") {
  const style = STYLES[locale];
  if (!style) throw new RangeError(`Unknown locale: ${locale}`);
  return String(Math.round(basisPoints / 10) / 10).replace(".", style.decimal) + style.percent;
}
