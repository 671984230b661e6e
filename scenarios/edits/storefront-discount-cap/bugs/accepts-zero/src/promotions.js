import { allocate, percentOf, sum } from "./money.js";

/**
 * @typedef {object} Promotion
 * @property {string} id
 * @property {"percent" | "amount" | "multibuy" | "tiered" | "bundle"} type
 * @property {number} [priority] Higher goes first; 0 by default.
 * @property {boolean} [exclusive] Applies only to an undiscounted cart, and ends the search.
 * @property {string} [coupon] The code that unlocks it.
 * @property {string} [from] First valid day.
 * @property {string} [until] Last valid day.
 * @property {number} [minSubtotal]
 * @property {number} [maxDiscount] The most it takes off one cart.
 * @property {boolean} [firstOrderOnly]
 * @property {string[]} [skus] With `categories`, the products it covers; all by default.
 * @property {string[]} [categories]
 */

/** By law or by contract, these are never discounted. */
const FIXED_PRICE_CATEGORIES = ["gift-cards", "books"];

/** Each takes the covered lines and gives the discount on each of them. */
const CALCULATORS = {
  percent: percentOff,
  amount: amountOff,
  multibuy,
  tiered,
  bundle,
};

/**
 * Applies promotions one after another, each to what the earlier ones left to pay.
 *
 * @param {{ key: string, sku: string, quantity: number, total: number, product: { category: string } }[]} lines
 * @param {Promotion[]} promotions
 * @param {{ today: string, coupons?: string[], firstOrder?: boolean }} context
 */
export function applyPromotions(lines, promotions, context) {
  const open = lines.map((line) => ({ ...line, due: line.total }));
  const subtotal = sum(lines.map((line) => line.total));
  const applied = [];
  const skipped = [];
  let closed = false;

  for (const promotion of byPriority(promotions)) {
    const blocked = closed || (promotion.exclusive && applied.length > 0);
    const reason = whyIneligible(promotion, subtotal, context) ?? (blocked ? "not-combinable" : undefined);
    if (reason) {
      skipped.push({ id: promotion.id, reason });
      continue;
    }

    const covered = open.filter((line) => covers(promotion, line));
    const discounts = discountsFor(promotion, covered);
    const amount = sum(discounts);
    if (amount === 0) {
      skipped.push({ id: promotion.id, reason: "nothing-to-discount" });
      continue;
    }

    covered.forEach((line, index) => {
      line.due -= discounts[index];
    });
    applied.push({ id: promotion.id, amount });
    closed = Boolean(promotion.exclusive);
  }

  return {
    applied,
    skipped,
    total: sum(applied.map((entry) => entry.amount)),
    byLine: Object.fromEntries(open.map((line) => [line.key, line.total - line.due])),
  };
}

function byPriority(promotions) {
  return [...promotions].sort((a, b) => (b.priority ?? 0) - (a.priority ?? 0));
}

function whyIneligible(promotion, subtotal, { today, coupons = [], firstOrder = false }) {
  if (promotion.coupon && !coupons.includes(promotion.coupon)) return "coupon-missing";
  if (promotion.from && today < promotion.from) return "not-started";
  if (promotion.until && today > promotion.until) return "expired";
  if (promotion.firstOrderOnly && !firstOrder) return "not-first-order";
  if (subtotal < (promotion.minSubtotal ?? 0)) return "below-minimum";
  return undefined;
}

function covers(promotion, line) {
  const { skus, categories } = promotion;
  if (FIXED_PRICE_CATEGORIES.includes(line.product.category)) return false;
  if (!skus && !categories) return true;
  return Boolean(skus?.includes(line.sku) || categories?.includes(line.product.category));
}

function discountsFor(promotion, lines) {
  const calculate = CALCULATORS[promotion.type];
  if (!calculate) throw new TypeError(`Unknown promotion type: ${promotion.type}`);
  const discounts = calculate(promotion, lines);
  const { maxDiscount } = promotion;
  if (maxDiscount === undefined || sum(discounts) <= maxDiscount) return discounts;
  return allocate(maxDiscount, discounts);
}

/** `rate` off. Rounded once for the whole cart, so that it matches what the banner promises. */
function percentOff({ rate }, lines) {
  const dues = lines.map((line) => line.due);
  return allocate(percentOf(sum(dues), rate), dues);
}

/** `amount` off, but never more than there is to pay. */
function amountOff({ amount }, lines) {
  const dues = lines.map((line) => line.due);
  return allocate(Math.min(amount, sum(dues)), dues);
}

/** "Take 3, pay 2": in each full group of `take` units, the cheapest are free. */
function multibuy({ take, pay }, lines) {
  const discounts = lines.map(() => 0);
  const units = unitsOf(lines).sort((a, b) => b.due - a.due);
  for (let start = 0; start + take <= units.length; start += take) {
    for (const unit of units.slice(start + pay, start + take)) {
      discounts[unit.index] += unit.due;
    }
  }
  return discounts;
}

/** The rate of the highest tier that the covered lines reach. */
function tiered({ tiers }, lines) {
  const spent = sum(lines.map((line) => line.due));
  const reached = tiers.filter((tier) => spent >= tier.spend).sort((a, b) => b.spend - a.spend);
  return percentOff({ rate: reached[0]?.rate ?? 0 }, lines);
}

/** One of each of `skus` for `price`, as many times as the cart allows. */
function bundle({ skus, price }, lines) {
  const discounts = lines.map(() => 0);
  const units = unitsOf(lines);
  const piles = skus.map((sku) => units.filter((unit) => unit.sku === sku));
  while (piles.every((pile) => pile.length > 0)) {
    const set = piles.map((pile) => pile.shift());
    const dues = set.map((unit) => unit.due);
    const shares = allocate(Math.max(0, sum(dues) - price), dues);
    set.forEach((unit, position) => {
      discounts[unit.index] += shares[position];
    });
  }
  return discounts;
}

/** Single units, each with its share of what its line has left to pay. */
function unitsOf(lines) {
  return lines.flatMap((line, index) =>
    allocate(line.due, new Array(line.quantity).fill(1)).map((due) => ({ index, sku: line.sku, due })),
  );
}

/** The next tier within reach, for the "spend a little more" banner. */
export function nextTier(promotion, lines) {
  if (promotion.type !== "tiered") return undefined;
  const spent = sum(lines.filter((line) => covers(promotion, line)).map((line) => line.total));
  const [next] = promotion.tiers.filter((tier) => tier.spend > spent).sort((a, b) => a.spend - b.spend);
  return next && { rate: next.rate, missing: next.spend - spent };
}

/** The names of the fields that are wrong, for the back office's form. */
export function validatePromotion(promotion) {
  const wrong = [];
  const check = (field, valid) => {
    if (!valid) wrong.push(field);
  };

  check("id", typeof promotion.id === "string" && promotion.id !== "");
  switch (promotion.type) {
    case "percent":
      check("rate", isRate(promotion.rate));
      break;
    case "amount":
      check("amount", isPositive(promotion.amount));
      break;
    case "multibuy":
      check("take", isPositive(promotion.take));
      check("pay", isPositive(promotion.pay) && promotion.pay < promotion.take);
      break;
    case "tiered":
      check("tiers", promotion.tiers?.length > 0 && promotion.tiers.every(isTier));
      break;
    case "bundle":
      check("skus", promotion.skus?.length > 1 && new Set(promotion.skus).size === promotion.skus.length);
      check("price", isPositive(promotion.price));
      break;
    default:
      wrong.push("type");
  }
  if (promotion.from && promotion.until) check("until", promotion.from <= promotion.until);
  if (promotion.minSubtotal !== undefined) check("minSubtotal", isPositive(promotion.minSubtotal));
  if (promotion.maxDiscount) check("maxDiscount", isPositive(promotion.maxDiscount));
  return wrong;
}

function isPositive(value) {
  return Number.isInteger(value) && value > 0;
}

function isRate(value) {
  return isPositive(value) && value <= 10000;
}

function isTier(tier) {
  return isPositive(tier.spend) && isRate(tier.rate);
}

/** The conditions in small print under a promotion's banner. `format` turns cents into text. */
export function smallPrint(promotion, format) {
  const terms = [];
  if (promotion.coupon) terms.push(`With code ${promotion.coupon}.`);
  if (promotion.minSubtotal) terms.push(`On orders of ${format(promotion.minSubtotal)} or more.`);
  if (promotion.firstOrderOnly) terms.push("First order only.");
  if (promotion.until) terms.push(`Ends ${promotion.until}.`);
  if (promotion.exclusive) terms.push("Cannot be combined with other offers.");
  if (promotion.maxDiscount) terms.push(`Maximum discount ${format(promotion.maxDiscount)}.`);
  return terms.join(" ");
}