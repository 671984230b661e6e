repo: storefront
task: Let the back office put an order on hold and release it, as the spec describes.
edit: [src/legacy/orders.js]
tier: 3
tags: [javascript, feature, repeated-lines]
outOfScope:
  - src/legacy/orders.js#refundItems
  - src/legacy/orders.js#requestReturn
  - src/legacy/orders.js#accountingCsv
test:
  visible: node --test test/order-hold.test.js
