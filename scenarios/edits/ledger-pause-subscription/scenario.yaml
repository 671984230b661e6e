repo: ledger
task: Let customers pause a subscription for whole periods, as the spec says.
edit: [ledger/subscriptions.py]
read: [ledger/periods.py]
tier: 3
tags: [python, feature]
outOfScope:
  - ledger/subscriptions.py#prorate
  - ledger/subscriptions.py#Plan
  - ledger/subscriptions.py#Subscription.reactivate
test:
  visible: python3 -m unittest tests.test_pause_subscription
