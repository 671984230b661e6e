repo: storefront
task: Receipts show a VAT rate of 5.5% as 6%. Write rates in full and in the customer's locale, as the spec says.
edit: [src/receipt.js, src/money.js]
tier: 2
tags: [javascript, bug-fix, multi-file, crlf, bom, non-ascii, aider-trap]
outOfScope: [src/money.js#allocate, src/money.js#formatMoney, src/receipt.js#renderGiftSlip]
test:
  visible: node --test test/tax-rates.test.js
