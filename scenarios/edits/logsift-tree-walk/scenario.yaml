repo: logsift
task: Give the query tree a general `walk` and `transform`, and build `fields` and `rename` on them, as the spec says.
edit: [logsift/query.py]
tier: 2
tags: [python, refactoring, repeated-lines]
outOfScope:
  - logsift/query.py#evaluate
  - logsift/query.py#unparse
  - logsift/query.py#_Parser
  - logsift/query.py#tokenize
test:
  visible: python3 -m unittest tests.test_tree_walk
