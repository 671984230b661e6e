import { includedTax, sum } from "./money.js";
import { applyPromotions } from "./promotions.js";
import { chooseService, quoteShipping } from "./shipping.js";

const SHIPPING_TAX_RATE = 1900;

/** Everything that the checkout page shows. Prices include tax. */
export function priceCart(cart, { address, service, today, promotions = [], firstOrder = false }) {
  const discounts = applyPromotions(cart.lines, promotions, { today, firstOrder, coupons: cart.coupons });
  const goodsValue = cart.subtotal - discounts.total;
  const shipping = chooseService(quoteShipping(cart.lines, address, goodsValue), service);
  const lines = cart.lines.map((line) => ({
    sku: line.sku,
    name: line.product.name,
    options: line.options,
    quantity: line.quantity,
    unitPrice: line.product.price,
    taxRate: line.product.taxRate,
    discount: discounts.byLine[line.key],
  }));
  return {
    lines,
    subtotal: cart.subtotal,
    discounts: discounts.applied,
    shipping,
    taxes: taxesByRate(lines, shipping.price),
    total: goodsValue + shipping.price,
  };
}

function taxesByRate(lines, shippingPrice) {
  const parts = lines.map((line) => ({ rate: line.taxRate, gross: line.unitPrice * line.quantity - line.discount }));
  if (shippingPrice > 0) parts.push({ rate: SHIPPING_TAX_RATE, gross: shippingPrice });
  const rates = [...new Set(parts.map((part) => part.rate))].sort((a, b) => a - b);
  return rates.map((rate) => {
    const gross = sum(parts.filter((part) => part.rate === rate).map((part) => part.gross));
    return { rate, amount: includedTax(gross, rate) };
  });
}
