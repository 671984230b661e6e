repo: ledger
task: Fix how the journal export writes text fields, as the spec says.
edit: [ledger/legacy/journal.py]
tier: 1
tags: [python, bug-fix, crlf, trailing-spaces]
outOfScope:
  - ledger/legacy/journal.py#postings
  - ledger/legacy/journal.py#Debtors
  - ledger/legacy/journal.py#format_amount
test:
  visible: python3 -m unittest tests.test_journal_quoting
