repo: storefront
task: Let a promotion have a maximum discount, as the spec describes.
edit: [src/promotions.js]
read: [src/money.js]
tier: 2
tags: [javascript, feature, no-final-newline]
outOfScope: [src/money.js, src/promotions.js#nextTier, src/promotions.js#covers]
test:
  visible: node --test test/discount-cap.test.js
