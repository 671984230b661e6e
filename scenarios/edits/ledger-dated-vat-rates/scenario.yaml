repo: ledger
task: Make VAT rates depend on the date of the invoice, as the spec says.
edit: [ledger/tax.py, ledger/invoices.py]
read: [ledger/money.py]
tier: 3
tags: [python, feature, multi-file, bom, non-ascii, aider-trap]
outOfScope:
  - ledger/tax.py#treatment
  - ledger/tax.py#has_valid_vat_id
  - ledger/invoices.py#Invoice.pay
  - ledger/invoices.py#Numbering
test:
  visible: python3 -m unittest tests.test_dated_vat_rates
