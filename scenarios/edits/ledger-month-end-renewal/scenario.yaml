repo: ledger
task: Fix the renewal dates of subscriptions that start at the end of a month, as the spec says.
edit: [ledger/subscriptions.py]
read: [ledger/periods.py]
tier: 1
tags: [python, bug-fix]
outOfScope:
  - ledger/subscriptions.py#prorate
  - ledger/subscriptions.py#Subscription.cancel
  - ledger/subscriptions.py#Plan.price
test:
  visible: python3 -m unittest tests.test_month_end_renewal
