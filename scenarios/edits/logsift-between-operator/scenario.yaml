repo: logsift
task: Add `between` to the query language, as the spec says.
edit: [logsift/query.py]
tier: 3
tags: [python, feature, underlines, repeated-lines]
outOfScope:
  - logsift/query.py#_calculate
  - logsift/query.py#_read_string
  - logsift/query.py#_read_number
test:
  visible: python3 -m unittest tests.test_between_operator
