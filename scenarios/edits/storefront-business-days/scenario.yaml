repo: storefront
task: Move the business-day arithmetic out of the shipping module into a calendar that callers can replace, as the spec describes.
edit: [src/shipping.js]
tier: 2
tags: [javascript, refactoring, multi-file, new-file, tabs, repeated-lines]
outOfScope: [src/shipping.js#quoteShipping, src/shipping.js#customsDeclaration]
test:
  visible: node --test test/business-days.test.js
