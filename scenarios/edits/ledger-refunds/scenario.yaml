repo: ledger
task: Add refunds to invoices, as the spec says.
edit: [ledger/invoices.py]
read: [ledger/money.py]
tier: 2
tags: [python, feature, repeated-lines]
outOfScope:
  - ledger/invoices.py#Numbering
  - ledger/invoices.py#Invoice.issue
  - ledger/invoices.py#Invoice.taxes
test:
  visible: python3 -m unittest tests.test_refunds
