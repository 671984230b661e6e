repo: ledger
task: Make the MT940 import understand reversals, as the spec says.
edit: [ledger/legacy/mt940.py]
tier: 2
tags: [python, feature, tabs, deep-nesting]
outOfScope:
  - ledger/legacy/mt940.py#_fields
  - ledger/legacy/mt940.py#_read_details
  - ledger/legacy/mt940.py#_check_balances
  - ledger/legacy/mt940.py#invoice_numbers
test:
  visible: python3 -m unittest tests.test_bank_reversals
