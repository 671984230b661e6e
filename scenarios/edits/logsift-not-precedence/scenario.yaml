repo: logsift
task: Fix the precedence of `not` in queries, as the spec says.
edit: [logsift/query.py]
tier: 1
tags: [python, bug-fix]
outOfScope:
  - logsift/query.py#evaluate
  - logsift/query.py#tokenize
  - logsift/query.py#unparse
test:
  visible: python3 -m unittest tests.test_not_precedence
