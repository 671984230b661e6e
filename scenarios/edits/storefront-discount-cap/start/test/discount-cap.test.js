import assert from "node:assert/strict";
import { test } from "node:test";
import { applyPromotions } from "../src/promotions.js";

test("half price stops at the maximum", () => {
  const rug = { key: "RUG", sku: "RUG", quantity: 1, total: 30000, product: { category: "home" } };
  const half = { id: "half", type: "percent", rate: 5000, maxDiscount: 4000 };
  assert.equal(applyPromotions([rug], [half], { today: "2025-01-10" }).total, 4000);
});
