repo: storefront
task: Free shipping also waives surcharges that the customer should pay. Fix the quotes as the spec says.
edit: [src/shipping.js]
tier: 1
tags: [javascript, bug-fix, tabs, deep-nesting]
outOfScope: [src/shipping.js#parcelOf, src/shipping.js#dispatchDate, src/shipping.js#deliveryDate]
test:
  visible: node --test test/free-shipping.test.js
