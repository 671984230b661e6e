repo: storefront
task: Moving a saved line back into the cart loses units and skips the cart's limits. Fix it as the spec says.
edit: [src/cart.js]
tier: 1
tags: [javascript, bug-fix, repeated-lines]
outOfScope: [src/cart.js#Cart.saveForLater, src/cart.js#Cart.toJSON, src/cart.js#Cart.fromJSON]
test:
  visible: node --test test/move-to-cart.test.js
