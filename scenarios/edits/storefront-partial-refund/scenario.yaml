repo: storefront
task: Refunds of discounted lines do not add up to what the customer paid. Fix them as the spec says.
edit: [src/legacy/orders.js]
tier: 2
tags: [javascript, bug-fix, trailing-spaces, deep-nesting, repeated-lines]
outOfScope:
  - src/legacy/orders.js#refundShipping
  - src/legacy/orders.js#refundGoodwill
  - src/legacy/orders.js#cancelOrder
  - src/legacy/orders.js#auditBook
test:
  visible: node --test test/partial-refund.test.js
