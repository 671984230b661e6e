repo: ledger
task: Move the aging of debts out of the statements into a module of its own, as the spec says.
edit: [ledger/statements.py]
read: [ledger/invoices.py, ledger/money.py]
tier: 2
tags: [python, refactoring, multi-file, new-file, no-final-newline]
outOfScope:
  - ledger/statements.py#render
  - ledger/statements.py#render_overview
  - ledger/statements.py#_movements
  - ledger/invoices.py
test:
  visible: python3 -m unittest tests.test_extract_aging
